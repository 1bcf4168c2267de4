#include "analysis/plan/layout/mesh.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace assay::plan {

namespace {

constexpr std::array<std::string_view, kMostAxes> kUsualNames = {"dp", "tp", "cp", "ep", "pp", "sp", "mp", "op"};

Failure badMesh(std::string message)
{
    return failure("bad_mesh", {}, std::move(message));
}

/// Rewrites "dp=2,tp=2" as "2,2 dp,tp".
std::string withSizesFirst(std::string_view text)
{
    static const RE2 kPair(R"(\s*(\w+)\s*[=:]\s*(\d+)\s*,?)");
    std::vector<std::string> names;
    std::vector<std::string> sizes;
    re2::StringPiece rest(text);
    for (std::string name, size; RE2::Consume(&rest, kPair, &name, &size);) {
        names.push_back(name);
        sizes.push_back(size);
    }
    return rest.empty() ? fmt::format("{} {}", fmt::join(sizes, ","), fmt::join(names, ",")) : std::string(text);
}

} // namespace

Axis Mesh::axisNamed(std::string_view name) const
{
    return static_cast<Axis>(std::ranges::find(names, name) - names.begin());
}

Rank Mesh::strideOf(Axis axis) const
{
    return elementCount(std::span(shape).subspan(axis + 1));
}

std::int64_t Mesh::coordinateOf(Rank rank, Axis axis) const
{
    return rank / strideOf(axis) % shape[axis];
}

std::int64_t Mesh::blockCount(const Axes& axes) const
{
    std::int64_t count = 1;
    for (const Axis axis : axes) {
        count *= shape[axis];
    }
    return count;
}

std::int64_t Mesh::blockOf(Rank rank, const Axes& axes) const
{
    std::int64_t block = 0;
    for (const Axis axis : axes) {
        block = (block * shape[axis]) + coordinateOf(rank, axis);
    }
    return block;
}

Result<Mesh> makeMesh(Shape shape, std::vector<std::string> names)
{
    if (shape.empty() || shape.size() > kMostAxes) {
        return badMesh(fmt::format("A mesh has 1 to {} axes, not {}.", kMostAxes, shape.size()));
    }
    if (std::ranges::min(shape) < 1 || elementCount(shape) > kMostRanks) {
        return badMesh(
            fmt::format("A mesh has 1 to {} ranks, which {} does not.", formatCount(kMostRanks), listText(shape)));
    }
    if (names.empty()) {
        names.assign(kUsualNames.begin(), kUsualNames.begin() + std::ssize(shape));
    }
    if (names.size() != shape.size()) {
        return badMesh(fmt::format("The mesh {} needs one name for each axis, but has {}.", listText(shape),
                                   countOf(names.size(), "name")));
    }
    static const RE2 kName(R"([\pL\pN_]+)");
    for (const std::string& name : names) {
        if (!RE2::FullMatch(name, kName)) {
            return badMesh(fmt::format("\"{}\" cannot name a mesh axis. Use letters, digits and _.", printable(name)));
        }
        if (std::ranges::count(names, name) > 1) {
            return badMesh(fmt::format("The mesh has two axes named {}.", printable(name)));
        }
    }
    return Mesh{std::move(shape), std::move(names)};
}

Result<Mesh> parseMesh(std::string_view text, AxisNames names)
{
    static const RE2 kForm(R"(\s*[(\[（]?\s*(\d+(?:\s*[,，xX×]\s*\d+)*)\s*[,，]?\s*[)\]）]?\s*([A-Za-z_][\w\s,，]*)?)");
    static const RE2 kNumber(R"((\d+))");
    static const RE2 kName(R"((\w+))");
    std::string sizeList;
    std::string nameList;
    if (!RE2::FullMatch(withSizesFirst(text), kForm, &sizeList, &nameList) ||
        (names == AxisNames::Required && nameList.empty())) {
        return badMesh(fmt::format("\"{}\" is not a mesh. Write it as (2,2) dp,tp.", printable(text)));
    }
    Mesh mesh;
    std::string item;
    for (re2::StringPiece rest(sizeList); RE2::FindAndConsume(&rest, kNumber, &item);) {
        mesh.shape.push_back(toInteger(item).value_or(kCountless));
    }
    for (re2::StringPiece rest(nameList); RE2::FindAndConsume(&rest, kName, &item);) {
        mesh.names.push_back(item);
    }
    return makeMesh(std::move(mesh.shape), std::move(mesh.names));
}

std::string meshText(const Mesh& mesh)
{
    return fmt::format("({}{}) {}", fmt::join(mesh.shape, ","), mesh.axisCount() == 1 ? "," : "",
                       fmt::join(mesh.names, ","));
}

std::string tupleText(std::span<const std::string> items, std::string_view separator)
{
    return fmt::format("({}{})", fmt::join(items, separator), items.size() == 1 ? "," : "");
}

} // namespace assay::plan
