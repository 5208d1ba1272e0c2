typedef uchar u8;
#define KERNEL __kernel void
#define DEVICE static
#define GLOBAL __global
#define FOR_EACH(i, j, columns, rows)  \
  const int i = (int)get_global_id(0); \
  const int j = (int)get_global_id(1); \
  if (i < (columns) && j < (rows))
DEVICE int clamped(int x, int y, int width, int height) {
  return min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1);
}
#define AT(dx, dy) in[clamped(x + (dx), y + (dy), width, height)]
#define GX(P) ((P(1, -1) - P(-1, -1)) + 2 * (P(1, 0) - P(-1, 0)) + (P(1, 1) - P(-1, 1)))
#define GY(P) ((P(-1, 1) - P(-1, -1)) + 2 * (P(0, 1) - P(0, -1)) + (P(1, 1) - P(1, -1)))

// Sobel, max: the larger of a gradient and its negation in place of abs.
KERNEL sobel(GLOBAL const u8* in, GLOBAL u8* out, int width, int height) {
  FOR_EACH(x, y, width, height) {
    const int gx = GX(AT), gy = GY(AT);
    out[y * width + x] = (u8)min(max(max(gx, -gx), max(gy, -gy)), 255);
  }
}
