// A call, a mesh and layouts that a person is trying out, with what the rules and the simulator say of them.
#pragma once

#include "analysis/plan/cases.h"
#include "models/job_runner.h"

namespace assay::plan {

class Exploration : public QObject {
    Q_OBJECT

public:
    explicit Exploration(JobRunner& jobs)
        : m_jobs(jobs)
    {
    }

    /// Its operator is null until `explore` has been called.
    [[nodiscard]] const Call& call() const { return m_call; }
    [[nodiscard]] const Mesh& mesh() const { return m_mesh; }
    [[nodiscard]] const Result<Labelling>& labelling() const { return m_labelling; }
    [[nodiscard]] const std::vector<Layout>& inputs() const { return m_inputs; }
    [[nodiscard]] const std::optional<OwnClaim>& ownClaim() const { return m_ownClaim; }
    /// Each is absent while it is being worked out.
    [[nodiscard]] const std::optional<Result<Assessment>>& assessment() const { return m_assessment; }
    [[nodiscard]] const std::optional<Result<Enumeration>>& enumeration() const { return m_enumeration; }
    /// The person's own outputs, or else the derived ones, or else replicated ones.
    [[nodiscard]] OwnClaim outputs() const;

    /// Starts with nothing sharded.
    void explore(Call call, Mesh mesh);
    /// Without a claim, the outputs are derived.
    void tryLayouts(std::vector<Layout> inputs, std::optional<OwnClaim> claim = {});

Q_SIGNALS:
    void callChanged();
    void assessed();
    void enumerated();

private:
    JobRunner& m_jobs;
    Call m_call;
    Mesh m_mesh;
    Result<Labelling> m_labelling;
    std::vector<Layout> m_inputs;
    std::optional<OwnClaim> m_ownClaim;
    std::optional<Result<Assessment>> m_assessment;
    std::optional<Result<Enumeration>> m_enumeration;
    JobSlot m_assessing;
    JobSlot m_enumerating;
};

} // namespace assay::plan
