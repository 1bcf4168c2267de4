// Runs an operator once on whole tensors and once on every rank's blocks, and compares. It never sees the labels of
// derive/, so it is a check on them, and on any other rule's answer.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/plan/ops/operator.h"

namespace assay::plan {

inline constexpr Rank kMostSimulatedRanks = 64;
inline constexpr std::int64_t kMostSimulatedElements = std::int64_t{1} << 20;

/// That these inputs, with this expand, give these outputs.
struct Claim {
    Mesh mesh;
    std::vector<Layout> inputs;
    std::vector<Layout> outputs;
    Expand expand = Expand::None;
};

/// Disproofs come in the order of their precedence.
enum class Finding : std::uint8_t { LocalError, WrongShape, WrongValue, Proved, TooLarge, NoBody };

/// An element that a rank has wrong.
struct Witness {
    Index element; ///< in the whole output
    double got = 0;
    double want = 0;
};

struct Proof {
    Finding finding = Finding::Proved;
    std::string message; ///< empty if it is proved
    std::optional<Rank> rank;
    std::size_t output = 0;
    std::optional<Witness> witness;

    [[nodiscard]] bool isProved() const { return finding == Finding::Proved; }
    [[nodiscard]] bool isDisproved() const { return finding < Finding::Proved; }
    /// "proved", "disproved" or "not_simulated".
    [[nodiscard]] std::string_view name() const;
    /// Such as "local_error" or "too_large"; empty if it is proved.
    [[nodiscard]] std::string_view reason() const;
};

inline constexpr std::string_view kMeaningOfProved = "Proved means these shapes and three random draws, forward only.";

/// Judges claims about one call, from any number of threads. They share the draws and the results on one device.
class Simulator {
public:
    /// The call must outlive it.
    explicit Simulator(const Call& call);
    Simulator(const Simulator&) = delete;
    Simulator& operator=(const Simulator&) = delete;
    ~Simulator();

    [[nodiscard]] Result<Proof> judge(const Claim& claim, const Progress& progress = {});

private:
    struct Shared;

    [[nodiscard]] Result<Proof> runTrials(const Claim& claim, const std::vector<Shape>& outputShapes,
                                          const Progress& progress);

    const Call& m_call;
    std::vector<Shared> m_shared; ///< for each seed
};

/// The same claim always gets the same verdict. It is an error if the inputs' layouts do not suit their tensors, or if
/// the call is illegal on one device.
[[nodiscard]] Result<Proof> simulate(const Call& call, const Claim& claim, const Progress& progress = {});

} // namespace assay::plan
