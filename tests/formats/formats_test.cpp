#include <QTest>
#include <random>
#include <ranges>

#include "formats/csv.h"
#include "formats/files.h"
#include "formats/mat.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "formats/pickle.h"
#include "formats/pickle_graph.h"
#include "formats/png.h"
#include "formats/torch_checkpoint.h"
#include "support/expect_error.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

const ArrayNames kPlain = {"f8", "f2", "big_endian", "fortran", "permuted"};
const ArrayNames kPickled = {"f8",     "f2",  "big_endian", "fortran", "permuted",  "ch",        "lists",
                             "select", "csc", "csr",        "scalar",  "info/name", "info/count"};

fs::path kept(const std::string& name) { return test::keptFile("formats/files/" + name); }

bool countsUp(const Array& array) {
  return array.shape() == Shape{2, 3, 4} && std::ranges::equal(array.values<int>(), std::views::iota(0, 24));
}

NamedArrays someArrays() {
  const std::vector<std::uint16_t> values = {1, 2, 3, 4, 5, 65535};
  return {{"matrix", Array::of({2, 3}, values.data())},
          {"empty", Array::of({0, 3}, values.data())},
          {"scalar", Array::ofScalar(0.1F)},
          {"text", Array::ofText("naïve €")},
          {"texts", Array::ofTexts({2}, {"a", "bcd"})}};
}

}  // namespace

class FormatsTest : public QObject {
  Q_OBJECT
 private slots:
  void readsWhatNumpyWrote() {
    const NamedArrays arrays = readNpz(kept("numpy.npz"), kPlain);
    for (const std::string& name : kPlain) QVERIFY2(countsUp(arrays.at(name)), name.c_str());
    QCOMPARE(readNpz(kept("numpy.npz"), {"text", "absent"}).at("text").text(), "naïve €");
    EXPECT_ERROR("numpy.npz: 'objects'", readNpz(kept("numpy.npz"), {"objects"}));
  }

  void readsWhatScipyWrote() {
    QVERIFY(countsUp(readMat(kept("scipy.mat"), "f8")));
    QVERIFY(countsUp(readMat(kept("scipy.mat"), "u1")));
    EXPECT_ERROR("not an array of real numbers", readMat(kept("scipy.mat"), "text"));
    EXPECT_ERROR("no variable 'absent'", readMat(kept("scipy.mat"), "absent"));
  }

  void readsEveryPickleProtocol() {
    for (int protocol = 0; protocol <= 5; ++protocol) {
      const NamedArrays arrays = readPickle(kept(std::format("protocol{}.pkl", protocol)), kPickled);
      for (const std::string& name : kPickled | std::views::take(8)) QVERIFY2(countsUp(arrays.at(name)), name.c_str());
      for (const char* name : {"csc", "csr"}) {
        QCOMPARE(arrays.at(name).shape(), (Shape{2, 3}));
        QCOMPARE(arrays.at(name).values<double>(), (std::vector<double>{0, 1.5, 0, -2, 0, 3}));
      }
      QCOMPARE(arrays.at("scalar"), Array::ofScalar(2.5F));
      QCOMPARE(arrays.at("info/name").text(), "naïve €\n\\");
      QCOMPARE(arrays.at("info/count").values<int>(), std::vector{-70000});
    }
  }

  void readsWhatPyTorchWrote() {
    for (const std::string container : {"zip", "legacy"}) {
      const NamedArrays nested = decodeTorchCheckpoint(readFile(kept("nested_" + container + ".pt")));
      QCOMPARE(nested.size(), 8U);
      for (const auto& [name, array] : nested) QVERIFY2(countsUp(array), name.c_str());

      NamedArrays module = decodeTorchCheckpoint(readFile(kept("module_" + container + ".pt")));
      for (const char* name : {"layers.0.weight", "alias.weight", "plain"}) QVERIFY2(countsUp(module.at(name)), name);
      QCOMPARE(module.at("layers.2.running_var").values<float>(), (std::vector<float>{1, 1}));
      module.erase("plain");
      QCOMPARE(decodeTorchCheckpoint(readFile(kept("parallel.pt"))), module);
    }
  }

  void refusesUnsoundCheckpoints() {
    EXPECT_ERROR("contain each other", decodeTorchCheckpoint(readFile(kept("cycle.pt"))));
    EXPECT_ERROR("'huge': it is damaged", decodeTorchCheckpoint(readFile(kept("huge.pt"))));
    EXPECT_ERROR("not a PyTorch checkpoint", decodeTorchCheckpoint(readFile(kept("numpy.npz"))));
    EXPECT_ERROR("not a PyTorch checkpoint", decodeTorchCheckpoint(readFile(kept("protocol2.pkl"))));
    std::string bytes = readFile(kept("module_zip.pt"));
    bytes[bytes.find(Array::ofScalar(23.0F).bytes())] ^= 1;
    EXPECT_ERROR("'layers.0.weight': it is damaged (CRC", decodeTorchCheckpoint(bytes));

    std::mt19937 random(1);
    for (const char* name : {"module_zip.pt", "module_legacy.pt", "nested_legacy.pt"}) {
      const std::string sound = readFile(kept(name));
      for (std::size_t size = 0; size < sound.size(); size += 7) {
        EXPECT_ERROR("it is", decodeTorchCheckpoint(sound.substr(0, size)));
      }
      int refused = 0;
      for (int trial = 0; trial < 1000; ++trial) {
        bytes = sound;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        refused += test::messageOf([&] { std::ignore = decodeTorchCheckpoint(bytes); }).isEmpty() ? 0 : 1;
      }
      QCOMPARE_GT(refused, 200);
    }
  }

  void readsPython2Text() {
    const std::string stream =
        "(dp0\nS'shapedirs'\np1\nccopy_reg\n_reconstructor\n(cchumpy.ch\nCh\nc__builtin__\nobject\nNtR(dS'x'\n"
        "cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntS'b'\ntR(I1\n(L2L\nL4L\ntcnumpy\ndtype\n"
        "(S'u1'\nI0\nI1\ntR(I3\nS'|'\nNNNI-1\nI-1\nI0\ntbI01\nS'\\x00\\xfe\\n\\\\\\'\"A\\t'\ntbsbsS\"it's\"\ng1\ns.";
    const NamedArrays arrays = decodePickle(stream, {"shapedirs", "it's"});
    QCOMPARE(arrays.at("shapedirs").values<int>(), (std::vector<int>{0, '\n', '\'', 'A', 254, '\\', '"', '\t'}));
    QCOMPARE(arrays.at("it's").text(), "shapedirs");
  }

  void picklesRunNoCode() {
    const test::ScratchFolder folder;
    const std::string stream = "(dS'call'\ncos\nmkdir\n(S'" + (folder / "made").string() + "'\ntRsS'n'\nI7\ns.";
    QCOMPARE(decodePickle(stream, {"n"}).at("n").values<int>(), std::vector{7});
    EXPECT_ERROR("'os mkdir', which is not an array", decodePickle(stream, {"call"}));
    QVERIFY(fs::is_empty(folder.path()));
  }

  void refusesPastTheLimits() {
    EXPECT_ERROR("dimensions", readPickle(kept("protocol2.pkl"), {"cycle"}));
    EXPECT_ERROR("nested deeper", decodePickle("(dS'a'\ncchumpy.ch\nCh\n)\x81p0\n(dS'x'\ng0\nsbs.", {"a"}));
    EXPECT_ERROR("limit", decodePickle(std::string(kMaxPickleObjects + 1, '(') + "N.", {}));
    // Deep nesting under a key that nobody asks for costs no stack.
    QVERIFY(decodePickle("(dS'deep'\nN" + std::string(200'000, '\x85') + "s.", {"other"}).empty());
    EXPECT_ERROR("too large", Array("f8", {1U << 30, 1U << 30, 1U << 30}, ""));
    EXPECT_ERROR("an index or a count", Array::ofScalar(1.5).values<int>());
    EXPECT_ERROR("an index or a count", Array::ofScalar(4294967295U).values<int>());
  }

  void readsBackWhatItWrites() {
    const NamedArrays arrays = someArrays();
    const auto names = std::ranges::to<ArrayNames>(std::views::keys(arrays));
    QCOMPARE(decodeNpz(encodeNpz(arrays), names), arrays);
    QCOMPARE(decodePickle(encodePickle(arrays), names), arrays);
    QCOMPARE(encodeNpy(arrays.at("empty")).size() % 64, 0U);

    const test::ScratchFolder folder;
    writeMat(folder / "new/a.mat", "counts", readMat(kept("scipy.mat"), "u1"));
    QVERIFY(countsUp(readMat(folder / "new/a.mat", "counts")));
    const RgbImage picture{2, 1, {1, 2, 3, 250, 251, 252}};
    writePng(folder / "colour.png", picture);
    QCOMPARE(readPng(folder / "colour.png").pixels, picture.pixels);
    writePng(folder / "grey.png", Image<std::uint8_t>::Constant(2, 1, 77));
    QCOMPARE(readPng(folder / "grey.png").pixels, std::vector<std::uint8_t>(6, 77));
    QCOMPARE(readPngSize(folder / "grey.png"), Eigen::Vector2i(1, 2));
  }

  void filesCutShortAreRefused() {
    const test::ScratchFolder folder;
    const fs::path file = folder / "cut";
    const auto cutEverywhere = [&](const std::string& bytes, const std::function<void()>& read) {
      for (std::size_t size = 0; size + 16 < bytes.size(); size += 7) {
        writeFile(file, bytes.substr(0, size));
        EXPECT_ERROR(QString::fromStdString(file.string()), read());
      }
    };
    cutEverywhere(encodeNpy(readMat(kept("scipy.mat"), "f8")), [&] { std::ignore = readNpy(file); });
    cutEverywhere(readFile(kept("numpy.npz")), [&] { std::ignore = readNpz(file, kPlain); });
    cutEverywhere(readFile(kept("protocol0.pkl")), [&] { std::ignore = readPickle(file, kPlain); });
    const Eigen::MatrixXd noise = Eigen::MatrixXd::Random(8, 8);
    writeMat(file, "noise", Array::ofMatrix(noise));
    cutEverywhere(readFile(file), [&] { std::ignore = readMat(file, "noise"); });
    writePng(file, Image<std::uint8_t>::Random(16, 16));
    cutEverywhere(readFile(file).substr(0, 300), [&] { std::ignore = readPng(file); });
  }

  void damageGivesAnErrorAndNeverACrash() {
    std::mt19937 random(1);
    int refused = 0;
    for (const char* name : {"protocol0.pkl", "protocol2.pkl", "protocol5.pkl", "numpy.npz"}) {
      const std::string sound = readFile(kept(name));
      for (int trial = 0; trial < 2000; ++trial) {
        std::string bytes = sound;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        const auto decode = sound.starts_with("PK") ? decodeNpz : decodePickle;
        refused += test::messageOf([&] { std::ignore = decode(bytes, kPickled); }).isEmpty() ? 0 : 1;
      }
    }
    QCOMPARE_GT(refused, 3000);
  }

  void anAtomicWriteLeavesNothingElse() {
    const test::ScratchFolder folder;
    writeFileAtomically(folder / "a", "old");
    writeFileAtomically(folder / "a", "new");
    QCOMPARE(readFile(folder / "a"), "new");
    fs::create_directories(folder / "b/c");
    EXPECT_ERROR("b: cannot be written", writeFileAtomically(folder / "b", "bytes"));
    QCOMPARE(std::ranges::distance(fs::directory_iterator(folder.path())), 2);
  }

  void labelsStayText() {
    QCOMPARE(csvText("supine"), "supine");
    QCOMPARE(csvText("=SUM(A1)"), "\"'=SUM(A1)\"");
    QCOMPARE(csvText("007"), "\"'007\"");
    QCOMPARE(csvText("a, \"b\"\nc"), "\"a, \"\"b\"\"\nc\"");
  }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "formats_test.moc"
