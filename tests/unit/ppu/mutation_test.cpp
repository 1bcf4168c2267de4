#include "analysis/ppu/evidence/store.h"
#include "analysis/ppu/present/owners.h"
#include "analysis/ppu/present/study.h"
#include "tests/support/ppu.h"
#include "tests/support/random.h"

#include <nlohmann/json.hpp>

namespace assay::test {

using namespace ppu;

namespace {

std::string withChangedBytes(Random& random, std::string bytes)
{
    for (std::size_t change = 1 + random.below(3); change > 0 && !bytes.empty(); --change) {
        const std::size_t at = random.below(random.oneIn(3) ? std::min<std::size_t>(64, bytes.size()) : bytes.size());
        if (random.oneIn(8)) {
            random.oneIn(2) ? bytes.resize(at)
                            : void(bytes.insert(at, bytes.substr(random.below(bytes.size()), random.below(40))));
        } else {
            bytes[at] = static_cast<char>(random.among<std::size_t>({0, 1, 0x7F, 0x80, 0xFF, random.below(256)}));
        }
    }
    return bytes;
}

std::string withChangedValue(Random& random, const std::string& text)
{
    Json document = Json::parse(text);
    Json* value = &document;
    do {
        value = &*std::next(value->begin(), random.between(0, std::ssize(*value) - 1));
    } while (value->is_structured() && !value->empty() && !random.oneIn(5));
    *value = random.among<Json>(
        {nullptr, true, -1, 0, 1.5, 1e300, ~0ULL, "", "..", Json::array(), Json::object(), Json::array({1, 2})});
    return document.dump();
}

/// It may be accepted or rejected, and all that follows from it must work. Says which.
bool survives(const PpuStudy& study, const std::filesystem::path& subject)
{
    const auto opened = std::make_shared<const Study>(openStudy(subject, {}).value());
    for (const Examined& file : opened->files) {
        if (file.timeline) {
            CHECK(tracksOf(*file.timeline)->groups.size() == file.timeline->owners.size());
        }
        if (file.evidence && file.role != Role::Sealed) {
            store(const_cast<Evidence&>(*file.evidence), study.file("made/out"), {});
            CHECK(outcomeOf(openStudy(file.evidence->file.path, {}).value().problems()) != "rejected");
        }
        CHECK(std::ranges::none_of(
            file.problems, [](const Diagnostic& problem) { return problem.file.empty() || problem.message.empty(); }));
    }
    CHECK(!reportOf(*opened).summary.empty());
    return outcomeOf(opened->problems()) != "rejected";
}

} // namespace

TEST_CASE("Mutated buffers and ACU reports are refused or read, and never crash", "[ppu]")
{
    const auto [mutated, subject] = GENERATE(table<const char*, const char*>(
        {{"timeline/attempt-1/fine.timeline.bin", "timeline/attempt-1/fine.timeline.manifest.json"},
         {"acu/attempt-1/profile.acurep", "acu/attempt-1/profile.collection.json"},
         {"acu/attempt-1/profile.raw.csv", "acu/attempt-1/profile.collection.json"}}));
    const PpuStudy study;
    const std::string original = contentOf(study.file(mutated));
    std::set<bool> outcomes;
    forSeeds(120, [&, mutated = mutated, subject = subject](Random& random) {
        study.put(mutated, withChangedBytes(random, original));
        outcomes.insert(survives(study, study.file(subject)));
    });
    CHECK(outcomes.contains(false));
}

TEST_CASE("Any value of any PPU document may be anything", "[ppu]")
{
    const PpuStudy study;
    for (const auto& [path, role] : inventoryOf(study.root())) {
        if (path.extension() != ".json" || path.parent_path().filename() == "attempt-1") {
            continue;
        }
        const std::filesystem::path file = role == Role::Events ? study / "alone.json" : path;
        const std::string original = contentOf(path);
        CAPTURE(path);
        forSeeds(role == Role::Other ? 2 : 20, [&](Random& random) {
            study.put(file.string(), withChangedValue(random, original));
            survives(study, file);
        });
        study.put(file.string(), original);
    }
}

} // namespace assay::test
