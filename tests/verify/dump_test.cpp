#include "common/io/image_file.h"
#include "tests/common/helpers.h"
#include "verify/elsewhere.h"

namespace pixparity {
namespace {

TEST(JudgeDump, ReadsATiffAsAnImage) {
  const auto tiff = source_path("tests/data/images/grey16_big_lzw.tif");
  const std::string error = input_error([&] { read_image(tiff); });
  if (error.find("libtiff") != std::string::npos) GTEST_SKIP() << error;
  const Plane held = read_image(tiff);
  // The median of black is black, so the file is wrong, and its excerpt shows what was read.
  const Case black{.work = {{Operation::median}, {}, {}, held.shape}, .content = Content::black};
  const Result result = judge_dump(black, {tiff}, {});
  ASSERT_TRUE(result.excerpt);
  EXPECT_EQ(result.excerpt->actual.bytes, held.bytes);
}

}  // namespace
}  // namespace pixparity
