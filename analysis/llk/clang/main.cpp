// assay-llk-clang: the only program that links libclang. Assay runs it, so that libclang is optional and a crash costs
// one unit. It reads a JSON list of units from standard input, and prints a line of JSON as it finishes each.
#include "analysis/llk/clang/cursors.h"
#include "analysis/llk/clang/fact_finder.h"

#include <nlohmann/json.hpp>

#include <iostream>
#include <memory>
#include <set>
#include <unistd.h>

namespace assay::llk {

namespace {

using Json = nlohmann::ordered_json;
using UnitPtr = std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)>;
using Includes = std::set<std::string>;

constexpr unsigned kOptions = CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing;

class Parser {
public:
    Json run(const Json& job)
    {
        alarm(job.at("timeout_s"));
        const std::string file = job.at("file");
        const std::string mode = job.at("mode");
        std::vector<const char*> arguments;
        for (const Json& argument : job.at("arguments")) {
            arguments.push_back(argument.get_ref<const std::string&>().c_str());
        }
        Includes includes{file};
        const UnitPtr unit(mode == "header" ? parseQuickly(file, arguments, includes)
                                            : parse(file, arguments, mode, includes),
                           clang_disposeTranslationUnit);
        if (!unit) {
            return Json::object();
        }
        CXFile own = clang_getFile(unit.get(), file.c_str());
        const bool wantsAll = mode == "kernel" || mode == "prelude";
        const auto isWanted = [&](CXFile other) { return wantsAll || clang_File_isEqual(other, own) != 0; };
        Json result = errorsOf(unit.get(), isWanted);
        result["includes"] = includes;
        if (mode != "prelude") {
            result["facts"] = findFacts(unit.get(), [&](CXFile other) {
                return isWanted(other) &&
                       clang_Location_isInSystemHeader(clang_getLocationForOffset(unit.get(), other, 0)) == 0;
            });
        } else if (clang_saveTranslationUnit(unit.get(), (file + ".pch").c_str(), 0) == CXSaveError_None) {
            result["facts"] = Json::array();
        }
        return result;
    }

private:
    CXTranslationUnit parse(const std::string& file, const std::vector<const char*>& arguments, std::string_view mode,
                            Includes& includes)
    {
        constexpr unsigned kForPrelude =
            CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization | CXTranslationUnit_SkipFunctionBodies;
        CXTranslationUnit unit = nullptr;
        clang_parseTranslationUnit2(m_index, file.c_str(), arguments.data(), static_cast<int>(arguments.size()),
                                    nullptr, 0, kOptions | (mode == "prelude" ? kForPrelude : 0), &unit);
        const auto add = [](CXFile included, CXSourceLocation*, unsigned, CXClientData list) {
            static_cast<Includes*>(list)->insert(textOf(clang_getFileName(included)));
        };
        if (unit != nullptr) {
            clang_getInclusions(unit, add, &includes);
        }
        return unit;
    }

    /// The indexer skips the bodies of included functions that an earlier unit has parsed, but never the unit's own.
    CXTranslationUnit parseQuickly(const std::string& file, const std::vector<const char*>& arguments,
                                   Includes& includes)
    {
        IndexerCallbacks callbacks{};
        callbacks.ppIncludedFile = [](CXClientData list, const CXIdxIncludedFileInfo* info) -> CXIdxClientFile {
            if (info->file != nullptr) {
                static_cast<Includes*>(list)->insert(textOf(clang_getFileName(info->file)));
            }
            return nullptr;
        };
        CXTranslationUnit unit = nullptr;
        clang_indexSourceFile(m_session, &includes, &callbacks, sizeof callbacks, CXIndexOpt_SkipParsedBodiesInSession,
                              file.c_str(), arguments.data(), static_cast<int>(arguments.size()), nullptr, 0, &unit,
                              kOptions);
        return unit;
    }

    static Json errorsOf(CXTranslationUnit unit, const std::function<bool(CXFile)>& isWanted)
    {
        unsigned count = 0;
        std::string first;
        bool lacksFile = false;
        CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
        for (unsigned at = 0; at < clang_getNumDiagnosticsInSet(all); ++at) {
            CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, at);
            const std::string message = textOf(clang_getDiagnosticSpelling(diagnostic));
            const Position position(clang_getDiagnosticLocation(diagnostic));
            const bool isMissing = message.find("file not found") != std::string::npos;
            if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
                (isMissing || position.file == nullptr || isWanted(position.file))) {
                if (count++ == 0) {
                    first.append("line ").append(std::to_string(position.line)).append(": ").append(message);
                }
                lacksFile = lacksFile || isMissing;
            }
        }
        return {{"parse_errors", count}, {"first_error", first}, {"lacks_file", lacksFile}};
    }

    // Both last until the program ends.
    CXIndex m_index = clang_createIndex(1, 0);
    CXIndexAction m_session = clang_IndexAction_create(m_index);
};

} // namespace

} // namespace assay::llk

int main(int argc, char** /*argv*/)
{
    using assay::llk::Json;
    if (argc > 1) {
        std::cout << assay::llk::textOf(clang_getClangVersion()) << '\n';
        return 0;
    }
    assay::llk::Parser parser;
    for (const Json& job : Json::parse(std::cin)) {
        if (chdir(job.at("folder").get_ref<const std::string&>().c_str()) != 0) {
            return 1;
        }
        std::cout << parser.run(job).dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
    }
    return 0;
}
