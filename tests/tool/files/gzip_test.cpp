// The gzip program packs the files, and shares no code with zlib.
#include "tool/files/gzip.hpp"

#include <random>

#include "tool/error_text.hpp"
#include "tool/tool_test.hpp"

namespace clrt::test {
namespace {

class Gzip : public ToolTest {
 protected:
  std::string pack(const std::string& bytes) const {
    files.write("plain", bytes);
    return shell("gzip -c plain").out;
  }

  static std::string error_of(const std::string& packed) {
    return error_text([&] { tool::gunzip("f", packed); });
  }
};

TEST_F(Gzip, RandomBytesSurviveInAnyNumberOfMembers) {
  std::mt19937 random{1};
  std::string all;
  std::string packed;
  for (const std::size_t size : {0, 1, 65'536, 0, 300'001}) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() % (1 + size % 256));
    all += bytes;
    packed += pack(bytes);
    ASSERT_TRUE(tool::gunzip("f", packed) == all) << size;
  }
  EXPECT_TRUE(tool::gunzip("f", packed + std::string(512, '\0')) == all);
}

TEST_F(Gzip, AFileCutInsideAMemberIsAnError) {
  const std::string member = pack("k,a\n1,x\n");
  for (std::size_t size = 1; size < member.size(); ++size) {
    for (const std::string& before : {std::string{}, member}) {
      ASSERT_EQ(error_of(before + member.substr(0, size)),
                "f: the gzip data is cut off; copy or download the file again");
    }
  }
}

TEST_F(Gzip, AWrongChecksumOrTextAtTheEndIsAnError) {
  std::string packed = pack("k,a\n1,x\n");
  EXPECT_TRUE(contains(error_of(packed + "2,y\n"), "damaged"));
  packed[packed.size() - 8] ^= 1;
  EXPECT_TRUE(contains(error_of(packed), "damaged"));
}

TEST_F(Gzip, BothCommandsReadItFromFilesAndStandardInput) {
  write_inputs("\uFEFFk;a\n1;x\n", "k,b\n1,p\n");
  EXPECT_EQ(shell("gzip l.csv && gzip -c r.csv | clrt join l.csv.gz - --on k"),
            prints("k,a,b\n1,x,p\n"));
  EXPECT_EQ(shell("head -c 30 l.csv.gz | clrt join - r.csv --on k"),
            fails("standard input: the gzip data is cut off; copy or download the file again"));

  const std::string start = "%%MatrixMarket matrix array real general\n1 1\n";
  files.write("a.mtx", start + "4\n");
  files.write("b.mtx", start + "2\n");
  EXPECT_EQ(shell("gzip a.mtx && gzip -c b.mtx | clrt solve a.mtx.gz --rhs -").out,
            start + "0.5\n");
}

}  // namespace
}  // namespace clrt::test
