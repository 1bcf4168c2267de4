// SQL over a trace. A query can only read, and reaches nothing but the trace.
#pragma once

#include "analysis/core/table.h"
#include "analysis/trace/analysis.h"
#include "analysis/trace/ops/catalog.h"

namespace assay::trace::sql {

struct TableSchema {
    std::string name;
    std::vector<std::string> columns;
};

/// It keeps the indexes that its queries have made. Any thread may use it; queries run one at a time.
class QueryEngine {
public:
    QueryEngine(const AnalysisPtr& analysis, const CatalogPtr& catalog);
    QueryEngine(const QueryEngine&) = delete;
    QueryEngine& operator=(const QueryEngine&) = delete;
    ~QueryEngine();

    /// One statement. Its rows lead to a slice if they have the id or the name of one, or else to a time if they have
    /// `ts`.
    [[nodiscard]] Result<Table> run(std::string_view statement, const Progress& progress = {});

    [[nodiscard]] std::vector<TableSchema> schema() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace assay::trace::sql
