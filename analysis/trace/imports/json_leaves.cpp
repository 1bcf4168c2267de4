#include "analysis/trace/imports/json_leaves.h"

#include "analysis/trace/json/json_text.h"

#include <vector>

namespace assay::trace {

namespace {

std::size_t endOfScalar(std::string_view json, std::size_t at)
{
    if (json[at] != '"') {
        return std::min(json.find_first_of(",]} \t\r\n", at), json.size());
    }
    for (++at; json[at] != '"'; ++at) {
        at += json[at] == '\\' ? 1 : 0;
    }
    return at + 1;
}

} // namespace

void forEachLeaf(std::string_view json, const LeafVisitor& visit)
{
    std::string path;
    std::vector<std::size_t> pathLengths; // of the open containers
    for (std::size_t at = skipSpace(json, 0); at < json.size(); at = skipSpace(json, at)) {
        const char c = json[at];
        if (c == '{' || c == '[') {
            pathLengths.push_back(path.size());
        } else if (c == '}' || c == ']') {
            path.resize(pathLengths.back());
            pathLengths.pop_back();
        } else if (c != ',' && c != ':') {
            const std::string_view scalar = json.substr(at, endOfScalar(json, at) - at);
            at += scalar.size() - 1;
            if (json.substr(skipSpace(json, at + 1)).starts_with(':')) {
                path.resize(pathLengths.back());
                path.append(path.empty() ? "" : ".").append(scalar.substr(1, scalar.size() - 2));
            } else {
                visit(path, scalar);
            }
        }
        ++at;
    }
}

} // namespace assay::trace
