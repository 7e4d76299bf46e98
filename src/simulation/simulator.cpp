#include "simulation/simulator.h"

#include <deque>
#include <mutex>
#include <utility>

#include "body/beta_net.h"
#include "core/error.h"
#include "datasets/slp_layout.h"
#include "simulation/arrangement.h"
#include "simulation/blanket.h"
#include "simulation/camera.h"
#include "simulation/outfit.h"
#include "simulation/pressure_mat.h"
#include "simulation/shape_source.h"

namespace repose {
namespace {

/// The branches of the random stream.
// clang-format off
enum Draw : int { OfPeople, OfPoses, OfShape, OfBuild, OfBed, OfMat, OfOutfit, OfCameras, OfArrangement, OfRest, OfCovers };
// clang-format on

PhysicalBody drawBody(const BodyModel& model, const SimulationSettings::People& settings, Random random) {
  Betas betas = drawShape(model, settings, random);
  const double massKg = measureBody(model, betas).massKg;
  const double fleshKpa = random.within(settings.fleshKpa);
  return {model, std::move(betas), massKg, fleshKpa, random.within(settings.muscleTone)};
}

/// What stays the same for all of a person's poses.
struct Person {
  Person(const SimulationSettings& settings, const BodyLibrary& bodies, const Random& random)
      : sex(random.branch(OfShape).chance(settings.people.femaleShare.low) ? Sex::Female : Sex::Male),
        model(bodies.adult(sex)),
        body(drawBody(*model, settings.people, random.branch(OfBuild))),
        heightM(measureBody(*model, body.betas).heightM),
        bed(settings.bed, settings.mattress, random.branch(OfBed)),
        mat(settings.mat, random.branch(OfMat)),
        outfit(*model, settings.people, random.branch(OfOutfit)),
        cameras(settings.camera, random.branch(OfCameras)) {}

  Sex sex;
  std::shared_ptr<const BodyModel> model;
  PhysicalBody body;
  double heightM;
  Bed bed;
  PressureMat mat;
  Outfit outfit;
  Cameras cameras;
};

struct Rest {
  Bed bed;
  Pose start;
  RestingBody settled;
};

/// Draws poses until one comes to a sound rest.
Rest drawRest(const Person& person, const Arrangement& arrangement, const PoseSource& source,
              const SimulationSettings::Poses& settings, Random random, Redraws& redraws) {
  constexpr int kMostDraws = 2000;
  constexpr int kMostSettlings = 40;
  // What overlaps less at the start is pushed apart, and what overlaps less at rest is flesh giving way.
  constexpr double kStartOverlapM = 0.04;
  constexpr double kRestOverlapM = 0.025;
  Ragdoll ragdoll(person.body.ragdoll);
  for (int draws = 0, settlings = 0; draws < kMostDraws && settlings < kMostSettlings; ++draws) {
    const Pose drawn = arrangement.drawPose(source, draws, random);
    if (!arrangement.isPromising(drawn, person.body.restJoints)) {
      ++redraws.unsuitable;
      continue;
    }
    ragdoll.place(drawn);
    if (deepestOverlapM(ragdoll) > kStartOverlapM) {
      ++redraws.selfColliding;
      continue;
    }
    Bed bed = person.bed;
    const std::optional<Pose> start = putToBed(person.body, drawn, arrangement, settings, random, bed);
    if (!start) {
      ++redraws.unsuitable;
      continue;
    }
    ++settlings;
    RestingBody settled = settle(person.body, bed, *start, Limbs::Loose);
    if (!arrangement.describes(settled.pose) || !bed.holds(settled.body.joints.col(joint::Pelvis))) {
      ++redraws.offBedOrTurned;
    } else if (settled.hovering) {
      ++redraws.hovering;
    } else if (settled.overlapM > kRestOverlapM) {
      ++redraws.insideTrunk;
    } else {
      return {std::move(bed), *start, std::move(settled)};
    }
  }
  throw Error(
      "No {} pose of this person of {:.2f} m and {:.0f} kg came to rest on the bed. Try a greater bed.width_mm "
      "or bed.length_mm, or a smaller people.height_cm or people.mass_kg",
      postureName(arrangement.posture), person.heightM, person.body.massKg);
}

void drape(Cover cover, const SimulationSettings::Blanket& settings, float floorZ, const SimulationRequest& request,
           const Random& random, SimulatedPose& result) {
  constexpr int kMostTries = 10;
  const auto cloth = cover == Cover::Sheet ? &Tableau::sheet : &Tableau::blanket;
  std::function<void(const PaintedMesh&)> watch;
  if (request.watch) {
    watch = [&](const PaintedMesh& falling) {
      Tableau moment{.person = result.scene.person, .bedding = result.scene.bedding, .sheet = {}, .blanket = {}};
      moment.*cloth = falling;
      request.watch(moment);
    };
  }
  const double thicknessM = Random(random).within(cover == Cover::Sheet ? settings.sheetMm : settings.blanketMm) / 1000;
  for (int tries = 0; tries < kMostTries; ++tries, ++result.redraws.coverThroughBody) {
    std::optional<PaintedMesh> draped =
        drapeCover({result.scene.person, result.scene.bedding, result.body.joints, floorZ}, thicknessM, settings,
                   random.branch(tries), watch);
    if (!draped) continue;
    result.scene.*cloth = std::move(*draped);
    return;
  }
  throw Error("No cover would lie over this pose without passing through it");
}

}  // namespace

struct Simulator::Parts {
  std::shared_ptr<const Person> person(std::size_t number) {
    constexpr std::size_t kKept = 32;
    std::shared_ptr<Slot> slot;
    {
      const std::scoped_lock lock(mutex);
      const auto found = std::ranges::find(recent, number, &Slot::number);
      slot = found != recent.end() ? *found : recent.emplace_back(std::make_shared<Slot>(number));
      if (recent.size() > kKept) recent.pop_front();
    }
    const std::scoped_lock lock(slot->mutex);
    if (!slot->person)
      slot->person = std::make_shared<Person>(settings, bodies, random.branch(OfPeople).branch(number));
    return slot->person;
  }

  struct Slot {
    std::size_t number;
    std::mutex mutex{};
    std::shared_ptr<const Person> person{};
  };

  SimulationSettings settings;
  BodyLibrary bodies;
  Random random;
  PoseSource source;
  std::mutex mutex{};
  std::deque<std::shared_ptr<Slot>> recent{};
};

Simulator::Simulator(const SimulationSettings& settings, BodyLibrary bodies, std::uint64_t seed,
                     const std::vector<Pose>& examples)
    : parts_(std::make_unique<Parts>(settings, std::move(bodies), Random(seed),
                                     PoseSource(examples, settings.poses.spread.low))) {
  checkSettings(settings);
}

Simulator::~Simulator() = default;

SimulatedPose Simulator::simulate(std::size_t index, const SimulationRequest& request) const {
  const SimulationSettings& settings = parts_->settings;
  const auto posesEach = static_cast<std::size_t>(settings.people.posesEach.low);
  const std::shared_ptr<const Person> person = parts_->person(index / posesEach);
  const BodyModel& model = *person->model;
  const Random random = parts_->random.branch(OfPoses).branch(index);

  SimulatedPose result;
  const Arrangement arrangement(settings, random.branch(OfArrangement));
  const Rest rest =
      drawRest(*person, arrangement, parts_->source, settings.poses, random.branch(OfRest), result.redraws);
  const auto tableau = [&](const PosedBody& body, const Image<float>& dentM) {
    return Tableau{person->outfit.on(body, random.branch(OfOutfit)), rest.bed.mesh(dentM), {}, {}};
  };
  if (request.watch) {
    // Settled again, so that the watcher sees no pose that was thrown away.
    std::ignore =
        settle(person->body, rest.bed, rest.start, Limbs::Loose,
               [&](const PosedBody& body, const Image<float>& dentM) { request.watch(tableau(body, dentM)); });
  }
  result.index = index;
  result.id = {{std::string(slp::kDanaLab), static_cast<int>(index / posesEach) + 1},
               static_cast<int>(index % posesEach) + 1};
  result.model = person->model;
  result.physique = {person->sex, person->heightM, person->body.massKg};
  result.betas = person->body.betas;
  result.pose = rest.settled.pose;
  result.body = rest.settled.body;
  result.posture = arrangement.posture;
  result.headRaiseDeg = arrangement.raiseDeg;
  result.wedgeDeg = arrangement.wedgeDeg;
  result.bedInWorld = person->cameras.bedInWorld();
  result.pressureKpa =
      person->mat.truePressureKpa(rest.bed.onMattress(rest.settled.contact.pressureKpa), rest.bed.surface());
  result.matProjection = person->mat.grid(result.bedInWorld);
  result.vertexPressureKpa = rest.settled.contact.vertexPressureKpa;
  result.scene = tableau(rest.settled.body, everyOtherCell(rest.settled.contact.dentM));

  std::vector<CoverMesh> covers;
  for (const Cover cover : request.covers) {
    covers.push_back({cover});
    if (cover == Cover::Uncovered) continue;
    drape(cover, settings.blanket, rest.bed.floorZ(), request,
          random.branch(OfCovers).branch(std::to_underlying(cover)), result);
    covers.back().cloth = cover == Cover::Sheet ? &result.scene.sheet : &result.scene.blanket;
  }
  if (!covers.empty()) {
    result.samples = person->cameras.record(model, result.body, result.scene.person, result.scene.bedding, covers,
                                            rest.bed.floorZ(), request.modalities, random.branch(OfCameras));
  }
  for (std::size_t i = 0; i < covers.size(); ++i) {
    Sample& sample = result.samples[i];
    sample.id = {result.id, covers[i].cover};
    if (!request.modalities.mat) continue;
    sample.mat = person->mat.read(result.pressureKpa, result.id.number / settings.people.posesEach.low,
                                  random.branch(OfMat).branch(std::to_underlying(sample.id.cover)));
    sample.mat->projection = result.matProjection;
  }

  result.pose.translation += result.bedInWorld;
  result.body.joints.colwise() += result.bedInWorld;
  result.body.vertices.colwise() += result.bedInWorld.cast<float>();
  return result;
}

}  // namespace repose
