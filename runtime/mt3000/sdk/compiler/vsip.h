/* Programs include this beside <compiler/m3000.h>. No use of anything more is known. */
#include "m3000.h"
