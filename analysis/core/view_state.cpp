#include "analysis/core/view_state.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/json_file.h"
#include "analysis/core/string_pool.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;
constexpr std::size_t kNameBytes = 100;

Interval intervalIn(const nlohmann::json& object)
{
    return {object.at("start_ns"), object.at("end_ns")};
}

nlohmann::ordered_json toJson(Interval interval)
{
    return {{"start_ns", interval.startNs}, {"end_ns", interval.endNs}};
}

bool has(const std::vector<Mark>& marks, const Mark& mark)
{
    return std::ranges::find(marks, mark) != marks.end();
}

} // namespace

std::optional<fs::path> viewStateFileOf(const fs::path& capture)
{
    std::error_code error;
    const fs::path path = fs::canonical(capture, error);
    if (!fs::is_regular_file(path, error)) {
        return std::nullopt;
    }
    // The hash finds the file again. The name is for people, and safe in any encoding.
    std::string name = path.filename().string().substr(0, kNameBytes);
    std::ranges::replace_if(name, [](char c) { return c <= ' ' || c > '~'; }, '_');
    return dataFolder() / "views" / fmt::format("{}.{:016x}.json", name, hashText(path.string()));
}

Result<ViewState> readViewState(const fs::path& file)
{
    ViewState state;
    if (std::error_code error; !fs::exists(file, error)) {
        return state;
    }
    const Result<> read = readVersionedJson(file, kFormat, [&](const nlohmann::json& document) {
        if (document.contains("view")) {
            state.view = intervalIn(document["view"]);
        }
        document.at("pinned").get_to(state.pinned);
        document.at("collapsed").get_to(state.collapsed);
        for (const nlohmann::json& mark : document.at("marks")) {
            state.marks.push_back({intervalIn(mark), mark.at("note")});
        }
    });
    return read.map([&] { return state; });
}

Result<> saveViewState(const fs::path& file, const ViewState& before, const ViewState& now)
{
    return readViewState(file).and_then([&](ViewState stored) {
        std::erase_if(stored.marks, [&](const Mark& mark) { return has(before.marks, mark) || has(now.marks, mark); });
        stored.marks.insert(stored.marks.begin(), now.marks.begin(), now.marks.end());

        nlohmann::ordered_json document{{"format", kFormat},
                                        {"pinned", now.pinned},
                                        {"collapsed", now.collapsed},
                                        {"marks", nlohmann::ordered_json::array()}};
        if (now.view) {
            document["view"] = toJson(*now.view);
        }
        for (const Mark& mark : stored.marks) {
            document["marks"].emplace_back(toJson(mark.time))["note"] = mark.note;
        }
        std::error_code reportedBySaving;
        fs::create_directories(file.parent_path(), reportedBySaving);
        return saveFile(file, document.dump(2) + '\n');
    });
}

} // namespace assay
