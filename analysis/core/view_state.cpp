#include "analysis/core/view_state.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"

#include <nlohmann/json.hpp>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;

} // namespace

std::optional<fs::path> viewStateFileOf(const fs::path& capture, const std::string& reading)
{
    std::error_code error;
    const fs::path path = fs::canonical(capture, error);
    if (!isRegularFile(path) && !isFolder(path)) {
        return std::nullopt;
    }
    return dataFolder() / "views" / (sideFileName(path) + (reading.empty() ? "" : '.' + reading) + ".json");
}

Result<ViewState> readViewState(const fs::path& file)
{
    if (std::error_code error; !fs::exists(file, error)) {
        return ViewState();
    }
    return readStoredFile(file, kFormat, [](const Field& root) {
        ViewState state;
        if (root["view"]) {
            state.view = intervalIn(root["view"]);
        }
        std::ranges::move(stringsIfAny(root["pinned"]), std::inserter(state.pinned, state.pinned.end()));
        std::ranges::move(stringsIfAny(root["collapsed"]), std::inserter(state.collapsed, state.collapsed.end()));
        state.marks = marksIn(root["marks"]);
        return state;
    });
}

Result<> saveViewState(const fs::path& file, const ViewState& before, const ViewState& now)
{
    return readViewState(file).and_then([&](const ViewState& stored) {
        nlohmann::json document{{"format", kFormat},
                                {"pinned", now.pinned},
                                {"collapsed", now.collapsed},
                                {"marks", toJson(mergedMarks(stored.marks, before.marks, now.marks))}};
        if (now.view) {
            document["view"] = toJson(*now.view);
        }
        return makeFolder(file.parent_path()).and_then([&] { return saveFile(file, document.dump(2) + '\n'); });
    });
}

} // namespace assay
