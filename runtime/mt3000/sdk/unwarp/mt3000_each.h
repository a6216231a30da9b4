/* Applies a macro to each of a kernel's parameter types, with its place counted from the end. */
#ifndef UNWARP_MT3000_EACH_H
#define UNWARP_MT3000_EACH_H

/* Both take the kernel and then its types, so that the list is never empty. */
#define UNWARP_COUNT(...)                                                                          \
  UNWARP_PICK(__VA_ARGS__, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, \
              22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )
#define UNWARP_EACH(f, ...) UNWARP_JOIN(UNWARP_EACH_, UNWARP_COUNT(__VA_ARGS__))(f, __VA_ARGS__)

#define UNWARP_JOIN(a, b) UNWARP_JOIN_NOW(a, b)
#define UNWARP_JOIN_NOW(a, b) a##b
#define UNWARP_PICK(kernel, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
                    _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31,     \
                    _32, _33, _34, _35, _36, _37, _38, _39, _40, count, ...)                       \
  count

#define UNWARP_EACH_0(f, kernel)
#define UNWARP_EACH_1(f, kernel, type) f(1, type)
#define UNWARP_EACH_2(f, k, type, ...) f(2, type), UNWARP_EACH_1(f, k, __VA_ARGS__)
#define UNWARP_EACH_3(f, k, type, ...) f(3, type), UNWARP_EACH_2(f, k, __VA_ARGS__)
#define UNWARP_EACH_4(f, k, type, ...) f(4, type), UNWARP_EACH_3(f, k, __VA_ARGS__)
#define UNWARP_EACH_5(f, k, type, ...) f(5, type), UNWARP_EACH_4(f, k, __VA_ARGS__)
#define UNWARP_EACH_6(f, k, type, ...) f(6, type), UNWARP_EACH_5(f, k, __VA_ARGS__)
#define UNWARP_EACH_7(f, k, type, ...) f(7, type), UNWARP_EACH_6(f, k, __VA_ARGS__)
#define UNWARP_EACH_8(f, k, type, ...) f(8, type), UNWARP_EACH_7(f, k, __VA_ARGS__)
#define UNWARP_EACH_9(f, k, type, ...) f(9, type), UNWARP_EACH_8(f, k, __VA_ARGS__)
#define UNWARP_EACH_10(f, k, type, ...) f(10, type), UNWARP_EACH_9(f, k, __VA_ARGS__)
#define UNWARP_EACH_11(f, k, type, ...) f(11, type), UNWARP_EACH_10(f, k, __VA_ARGS__)
#define UNWARP_EACH_12(f, k, type, ...) f(12, type), UNWARP_EACH_11(f, k, __VA_ARGS__)
#define UNWARP_EACH_13(f, k, type, ...) f(13, type), UNWARP_EACH_12(f, k, __VA_ARGS__)
#define UNWARP_EACH_14(f, k, type, ...) f(14, type), UNWARP_EACH_13(f, k, __VA_ARGS__)
#define UNWARP_EACH_15(f, k, type, ...) f(15, type), UNWARP_EACH_14(f, k, __VA_ARGS__)
#define UNWARP_EACH_16(f, k, type, ...) f(16, type), UNWARP_EACH_15(f, k, __VA_ARGS__)
#define UNWARP_EACH_17(f, k, type, ...) f(17, type), UNWARP_EACH_16(f, k, __VA_ARGS__)
#define UNWARP_EACH_18(f, k, type, ...) f(18, type), UNWARP_EACH_17(f, k, __VA_ARGS__)
#define UNWARP_EACH_19(f, k, type, ...) f(19, type), UNWARP_EACH_18(f, k, __VA_ARGS__)
#define UNWARP_EACH_20(f, k, type, ...) f(20, type), UNWARP_EACH_19(f, k, __VA_ARGS__)
#define UNWARP_EACH_21(f, k, type, ...) f(21, type), UNWARP_EACH_20(f, k, __VA_ARGS__)
#define UNWARP_EACH_22(f, k, type, ...) f(22, type), UNWARP_EACH_21(f, k, __VA_ARGS__)
#define UNWARP_EACH_23(f, k, type, ...) f(23, type), UNWARP_EACH_22(f, k, __VA_ARGS__)
#define UNWARP_EACH_24(f, k, type, ...) f(24, type), UNWARP_EACH_23(f, k, __VA_ARGS__)
#define UNWARP_EACH_25(f, k, type, ...) f(25, type), UNWARP_EACH_24(f, k, __VA_ARGS__)
#define UNWARP_EACH_26(f, k, type, ...) f(26, type), UNWARP_EACH_25(f, k, __VA_ARGS__)
#define UNWARP_EACH_27(f, k, type, ...) f(27, type), UNWARP_EACH_26(f, k, __VA_ARGS__)
#define UNWARP_EACH_28(f, k, type, ...) f(28, type), UNWARP_EACH_27(f, k, __VA_ARGS__)
#define UNWARP_EACH_29(f, k, type, ...) f(29, type), UNWARP_EACH_28(f, k, __VA_ARGS__)
#define UNWARP_EACH_30(f, k, type, ...) f(30, type), UNWARP_EACH_29(f, k, __VA_ARGS__)
#define UNWARP_EACH_31(f, k, type, ...) f(31, type), UNWARP_EACH_30(f, k, __VA_ARGS__)
#define UNWARP_EACH_32(f, k, type, ...) f(32, type), UNWARP_EACH_31(f, k, __VA_ARGS__)
#define UNWARP_EACH_33(f, k, type, ...) f(33, type), UNWARP_EACH_32(f, k, __VA_ARGS__)
#define UNWARP_EACH_34(f, k, type, ...) f(34, type), UNWARP_EACH_33(f, k, __VA_ARGS__)
#define UNWARP_EACH_35(f, k, type, ...) f(35, type), UNWARP_EACH_34(f, k, __VA_ARGS__)
#define UNWARP_EACH_36(f, k, type, ...) f(36, type), UNWARP_EACH_35(f, k, __VA_ARGS__)
#define UNWARP_EACH_37(f, k, type, ...) f(37, type), UNWARP_EACH_36(f, k, __VA_ARGS__)
#define UNWARP_EACH_38(f, k, type, ...) f(38, type), UNWARP_EACH_37(f, k, __VA_ARGS__)
#define UNWARP_EACH_39(f, k, type, ...) f(39, type), UNWARP_EACH_38(f, k, __VA_ARGS__)
#define UNWARP_EACH_40(f, k, type, ...) f(40, type), UNWARP_EACH_39(f, k, __VA_ARGS__)

#endif
