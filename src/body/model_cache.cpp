#include "body/model_cache.h"

#include <sys/stat.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>

#include "formats/files.h"

namespace repose {
namespace {

/// Raise it whenever BodyModel or the way that one is loaded changes.
constexpr int kCacheVersion = 1;

std::filesystem::path cacheFolder() {
  const char* stated = std::getenv("XDG_CACHE_HOME");
  if (stated != nullptr && *stated == '/') return std::filesystem::path(stated) / "repose/models";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::filesystem::path(home) / ".cache/repose/models" : "";
}

/// The parts of a model whose sizes are fixed, and the sizes of the rest.
struct Header {
  ModelFamily family;
  Sex sex;
  std::int64_t vertices, faces, betas, nameBytes, fingerprintBytes;
};

/// Calls `visit` with the place and length in bytes of each other part.
template <typename Model, typename Visit>
void forEachPart(Model& model, const Visit& visit) {
  [&](auto&... parts) { (visit(parts.data(), parts.size() * sizeof *parts.data()), ...); }(
      model.name, model.fingerprint, model.meanVertices, model.faces, model.shapeOffsets, model.poseOffsets,
      model.skinWeights, model.meanJoints, model.jointShapeOffsets);
}

/// The stamp is part of it, so one comparison finds both a stale entry and a damaged one.
XXH64_hash_t checksum(const std::string& stamp, const Header& header, const BodyModel& model) {
  XXH64_hash_t hash = XXH3_64bits_withSeed(&header, sizeof header, XXH3_64bits(stamp.data(), stamp.size()));
  forEachPart(model, [&](const void* data, std::size_t size) { hash = XXH3_64bits_withSeed(data, size, hash); });
  return hash;
}

}  // namespace

ModelCache::ModelCache(const std::filesystem::path& modelFile) {
  struct stat status{};
  if (stat(modelFile.c_str(), &status) != 0 || cacheFolder().empty()) return;
  const std::string path = absolutePath(modelFile).string();
  entry_ = cacheFolder() / std::format("{:016x}.body", XXH3_64bits(path.data(), path.size()));
  // The time of the last status change moves even when a copy keeps the old modification time.
  stamp_ = std::format("{} {} {} {} {}.{}", kCacheVersion, path, status.st_size, status.st_ino, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec);
}

std::optional<BodyModel> ModelCache::load() const {
  std::ifstream stream(entry_, std::ios::binary);
  const auto read = [&](void* data, std::size_t size) { stream.read(static_cast<char*>(data), size); };
  Header header{};
  XXH64_hash_t headerHash = 0;
  read(&header, sizeof header);
  read(&headerHash, sizeof headerHash);
  if (!stream || headerHash != XXH3_64bits(&header, sizeof header)) return std::nullopt;

  BodyModel model;
  model.family = header.family;
  model.sex = header.sex;
  model.name.resize(header.nameBytes);
  model.fingerprint.resize(header.fingerprintBytes);
  model.meanVertices.resize(3, header.vertices);
  model.faces.resize(3, header.faces);
  model.shapeOffsets.resize(3 * header.vertices, header.betas);
  model.poseOffsets.resize(PoseFeatures::RowsAtCompileTime, 3 * header.vertices);
  model.skinWeights.resize(Eigen::NoChange, header.vertices);
  model.jointShapeOffsets.resize(Eigen::NoChange, header.betas);
  forEachPart(model, read);
  XXH64_hash_t stored = 0;
  read(&stored, sizeof stored);
  if (!stream || stored != checksum(stamp_, header, model)) return std::nullopt;
  return model;
}

void ModelCache::store(const BodyModel& model) const {
  if (entry_.empty()) return;
  const Header header{model.family,
                      model.sex,
                      model.vertexCount(),
                      model.faces.cols(),
                      model.betaCount(),
                      std::ssize(model.name),
                      std::ssize(model.fingerprint)};
  const XXH64_hash_t headerHash = XXH3_64bits(&header, sizeof header);
  const XXH64_hash_t hash = checksum(stamp_, header, model);
  std::string bytes;
  const auto append = [&](const void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); };
  append(&header, sizeof header);
  append(&headerHash, sizeof headerHash);
  forEachPart(model, append);
  append(&hash, sizeof hash);
  try {
    writeFileAtomically(entry_, bytes);
  } catch (const FileError&) {
    return;  // The next load is merely as slow as this one.
  }
}

}  // namespace repose
