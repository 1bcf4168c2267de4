#include "models/plan/exploration.h"

namespace assay::plan {

namespace {

std::vector<Layout> allReplicated(const std::vector<Shape>& shapes)
{
    std::vector<Layout> layouts(shapes.size());
    std::ranges::transform(shapes, layouts.begin(), [](const Shape& shape) { return replicated(shape.size()); });
    return layouts;
}

} // namespace

OwnClaim Exploration::outputs() const
{
    if (m_ownClaim) {
        return *m_ownClaim;
    }
    if (m_assessment && *m_assessment && (*m_assessment)->derivation) {
        const Derived& derived = *(*m_assessment)->derivation;
        return {derived.outputs, derived.expand};
    }
    return {m_labelling ? allReplicated(m_labelling->outputShapes) : std::vector<Layout>()};
}

void Exploration::explore(Call call, Mesh mesh)
{
    m_call = std::move(call);
    m_mesh = std::move(mesh);
    m_labelling = labelsOf(m_call);
    m_enumeration.reset();
    tryLayouts(allReplicated(m_call.shapes));
    m_jobs.run(
        m_enumerating, "Finding the legal cases",
        [call = m_call, mesh = m_mesh](const Progress& progress) { return enumerate(call, mesh, progress); },
        [this](Result<Enumeration> found) {
            m_enumeration = std::move(found);
            Q_EMIT enumerated();
        });
    Q_EMIT callChanged();
}

void Exploration::tryLayouts(std::vector<Layout> inputs, std::optional<OwnClaim> claim)
{
    m_inputs = std::move(inputs);
    m_ownClaim = std::move(claim);
    m_assessment.reset();
    m_jobs.run(
        m_assessing, "Simulating",
        [call = m_call, mesh = m_mesh, layouts = m_inputs, own = m_ownClaim](const Progress& progress) {
            return assess(call, mesh, layouts, own, progress);
        },
        [this](Result<Assessment> found) {
            m_assessment = std::move(found);
            Q_EMIT assessed();
        });
}

} // namespace assay::plan
