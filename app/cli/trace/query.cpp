#include "analysis/trace/sql/query.h"

#include "analysis/core/table_writer.h"
#include "app/cli/trace/commands.h"
#include "app/cli/trace/session.h"

#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace trace;

namespace {

struct QueryArguments : TraceArguments {
    std::string statement;
    std::string output;
};

ExitStatus runQuery(const QueryArguments& arguments, const CommonOptions& common, Output& output)
{
    Session session(common, output);
    const Result<Table> table = catalogFor(arguments).and_then([&](const CatalogPtr& catalog) {
        return session.open(arguments.path[0]).and_then([&](const OpenedTrace& opened) {
            return sql::QueryEngine(opened.analysis, catalog).run(arguments.statement, output.progress());
        });
    });
    const bool saves = !arguments.output.empty();
    const Result<> saved = table.and_then([&](const Table& rows) {
        return saves ? saveSheet({"query", rows}, arguments.output, arguments) : Result<>();
    });
    if (!saved) {
        return output.reject(saved.error());
    }
    if (!output.isJson()) {
        return session.finish(Json::object(), saves ? "" : toCsv(*table));
    }
    Json columns = Json::array();
    for (const TableColumn& column : table->columns) {
        columns.push_back(column.heading.name);
    }
    return session.finish({{"columns", columns}, {"rows", toJson(*table)}}, "");
}

} // namespace

Command queryCommand()
{
    const auto arguments = std::make_shared<QueryArguments>();
    return {
        "query",
        "The rows of an SQL query, as CSV",
        {{"TRACE", kTraceHelp, &arguments->path.front()},
         {"SQL", "One SELECT over slice, kernels, operators, collectives, args and Perfetto's other tables",
          &arguments->statement},
         {"-o,--output", "Write to this file: a workbook if it ends in .xlsx, else CSV", &arguments->output, "FILE"},
         {"--models", "A file of operator models, read after those in the user's folder", &arguments->models, "FILE"}},
        [arguments](const CommonOptions& common, Output& output) { return runQuery(*arguments, common, output); }};
}

} // namespace assay::cli
