KERNEL void greyscale(global const uchar4* restrict rgba, global uchar* restrict grey, int width,
                      int height) {
  index_t x = GLOBAL(0), y = GLOBAL(1);
  if (x >= width || y >= height) return;
  uchar4 pixel = rgba[y * width + x];
  grey[y * width + x] = (uchar)(0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z);
}
