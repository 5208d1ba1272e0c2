#include <fmt/format.h>

#include "report/gzip.h"
#include "report/json.h"
#include "report/views/views.h"
#include "tests/cli/program.h"
#include "tests/report/runs.h"

namespace pixparity {
namespace {

class ReportCommand : public Cli {
 protected:
  /// Judges a dump of the example frame in which sample 3, 2 has its top bit set.
  int check_wrong_dump(const std::string& flags) const {
    output_of(std::string("run depack") + packed_example + " --device reference -o out.raw");
    std::string dump = contents("out.raw");
    dump.at(2 * (2 * 256 + 3) + 1) |= '\x80';
    put("out.raw", dump);
    return call(std::string("check depack") + packed_example + " --actual out.raw " + flags).status;
  }

  /// The page, less its scripts, once its own script has run, and then `script`.
  std::string in_browser(const std::string& page, const std::string& script) const {
    const auto path =
        put("shown.html", page + "<script>setTimeout(() => {" + script +
                              "for (const one of [...document.scripts]) one.remove() }, 100)</script>");
    Transcript out;
    Transcript error;
    wait_for(
        spawn({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
               "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + (folder / "profile").string(),
               "--virtual-time-budget=1000", "--dump-dom", "file://" + path.string()},
              {{{out.descriptor(), 1}, {error.descriptor(), 2}}}));
    return out.take();
  }
};

TEST_F(ReportCommand, MergesShardsIntoTheWholeRunsGrid) {
  const std::string check = "check sobel --mode l1 --type u8 --channels 1 --size 9x7 --device openmp:scalar";
  output_of(check + " --json all.json --junit all.xml");
  output_of(check + " --shard 1/2 --json 1.json");
  output_of(check + " --shard 2/2 --json 2.json");
  output_of("report 1.json 2.json -o both.JSON.gz -o both.xml");
  const auto grid_of = [](const std::string& files) {
    const std::string page = output_of("report " + files);
    return page.substr(page.find("## Verdicts"), page.find("## Environment") - page.find("## Verdicts"));
  };
  EXPECT_THAT(grid_of("all.json"), HasSubstr(" pass |"));
  EXPECT_EQ(grid_of("both.JSON.gz"), grid_of("all.json"));
  EXPECT_EQ(split(contents("both.xml"), '\n').size(), split(contents("all.xml"), '\n').size());

  EXPECT_EQ(call("compare all.json both.JSON.gz").status, 0);
  const Reply lost = call("compare all.json 1.json --json -");
  EXPECT_EQ(lost.status, 1);
  EXPECT_EQ(nlohmann::json::parse(lost.out)["lost_passes"].size(), load_run("2.json").results.size());
}

TEST_F(ReportCommand, NarrowsToCasesAndDevices) {
  put("r.json", run_json(run_on({cuda_device(), opencl_device("opencl:0", "pocl")},
                                {row_on("cuda:0", "sobel/a"), row_on("opencl:0", "sobel/b"),
                                 row_on("opencl:0", "median/c")})));
  EXPECT_THAT(column(json_of("report r.json --case sobel/ --device opencl:pocl")["results"], "case"),
              ElementsAre("sobel/b"));
  EXPECT_THAT(column(json_of("report r.json --case Sobel --device CUDA")["results"], "case"),
              ElementsAre("sobel/a"));
  output_of("compare r.json r.json --pair CUDA:0=cuda:0");
}

TEST_F(ReportCommand, JsonNamedGzIsCompressed) {
  output_of("formats yuyv --json f.json.gz");
  EXPECT_EQ(gunzip(contents("f.json.gz"), 1 << 20), output_of("formats yuyv --json -"));
}

TEST_F(ReportCommand, BadUseExits2AndLosesNothing) {
  const std::string saved = run_json(run_on({}, {row_on("cuda:0", "sobel/a", Verdict::skipped)}));
  put("r.json", saved);
  put("old.md", "kept");
  for (const auto& [words, message] : {std::pair("report r.json -o r.htm", "did you mean '.html'"),
                                       {"report r.json -o r.json", "both read and written"},
                                       {"report r.json -o old.md -o r.svg", "nothing to draw"},
                                       {"report r.json frame.raw -o old.md", "not a saved result"},
                                       {"report r.json --case median -o old.md", "no result matches"},
                                       {"compare r.json r.json --json r.json", "both read and written"},
                                       {"compare r.json r.json --pair cuda:0", "write it as"},
                                       {"check --html old.md --junit old.md", "the same file"},
                                       {"check sobel --emit inputs --html old.md", "excludes"},
                                       {"hunt --html absent/r.html", "cannot write"}}) {
    const Reply reply = call(words);
    EXPECT_EQ(reply.status, 2) << words;
    EXPECT_THAT(reply.error, HasSubstr(message)) << words;
  }
  EXPECT_THAT(listing(), ElementsAre("frame.raw", "old.md", "r.json"));
  EXPECT_EQ(contents("old.md") + contents("r.json"), "kept" + saved);
  EXPECT_EQ(call("compare r.json r.json").status, 3);
}

TEST_F(ReportCommand, AFailingKernelLeavesItsPicturesInEveryFile) {
  put("zero.cpp",
      "extern \"C\" void sobel(const unsigned char*, unsigned char* out, int n) { while (n--) out[n] = 0; }");
  EXPECT_EQ(
      call("check sobel --size 9x7 --kernel zero.cpp --entry sobel --args in,out,width*height --no-shrink "
           "--json r.json --html r.html --junit r.xml")
          .status,
      1);
  EXPECT_THAT(contents("r.xml"), HasSubstr("<failure type=\"mismatch\""));
  const std::string zeros = R"("actual":")" + std::string(2 * 9 * 7, '0') + "\"";
  EXPECT_THAT(contents("r.html"), HasSubstr(zeros));
  EXPECT_THAT(output_of("report r.json --html -"), HasSubstr(zeros));
}

TEST_F(ReportCommand, ThePageWorksInABrowser) {
  if (!std::filesystem::exists("/usr/bin/chromium")) GTEST_SKIP() << "chromium is not installed";
  ASSERT_EQ(check_wrong_dump("--json r.json"), 1);
  SavedRun run = run_full_of("</script><i id=\"stray\">");
  run.results.push_back(load_run("r.json").results.at(0));
  const auto expected = static_cast<unsigned>(run.results.back().diff->first->expected);
  for (int i = 0; i < 10'000; ++i)
    run.results.push_back(row_on("cuda:0", "sobel/" + std::to_string(i), Verdict::fault));

  const std::string dom = in_browser(views::html(run, {}), R"(
    const values = () => document.querySelector(".viewer .values").textContent;
    const first = values();
    document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
    document.title = [first, values(), document.getElementById("count").textContent].join("|");)");
  EXPECT_THAT(dom,
              HasSubstr(fmt::format("<title>x=3, y=2decimalhexbinaryexpected{0}{0:#06x}0000 ", expected)));
  EXPECT_THAT(dom, HasSubstr(fmt::format("actual{0}{0:#06x}1000 ", expected | 0x8000)));
  EXPECT_THAT(dom, HasSubstr("|x=4, y=2"));
  EXPECT_THAT(dom, HasSubstr("|25 of 10002 shown</title>"));
  EXPECT_THAT(dom, Not(HasSubstr("<i id")));
}

}  // namespace
}  // namespace pixparity
