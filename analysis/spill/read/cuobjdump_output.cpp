#include "analysis/core/text.h"
#include "analysis/spill/occupancy.h"
#include "analysis/spill/read/compiler_output.h"
#include "analysis/spill/read/lines.h"

namespace assay::spill {

namespace {

constexpr std::string_view kBlanks = " \t";

Value valueOf(std::string_view line, std::string_view key)
{
    return toCount(upTo(after(line, key).value_or(""), kBlanks));
}

/// Empty unless the line is an instruction: an address in a comment, perhaps a predicate, and the opcode.
std::string_view opcodeIn(std::string_view line)
{
    if (!removePrefix(line, "/*")) {
        return {};
    }
    line.remove_prefix(std::min(line.find_first_not_of("0123456789abcdefABCDEF"), line.size()));
    if (!removePrefix(line, "*/")) {
        return {};
    }
    line.remove_prefix(std::min(line.find_first_not_of(" \t{"), line.size()));
    if (line.starts_with('@')) {
        line = trimmed(line.substr(upTo(line, kBlanks).size()));
    }
    return upTo(line, " \t;");
}

std::int64_t bytesMovedBy(std::string_view opcode)
{
    constexpr auto kWidths = std::to_array<std::pair<std::string_view, std::int64_t>>(
        {{"128", 16}, {"64", 8}, {"U16", 2}, {"S16", 2}, {"U8", 1}, {"S8", 1}});
    const std::vector<std::string_view> parts = split(opcode, '.');
    const auto* width =
        std::ranges::find_if(kWidths, [&](const auto& each) { return std::ranges::count(parts, each.first) > 0; });
    return width != kWidths.end() ? width->second : 4;
}

void count(LocalAccesses& accesses, std::string_view opcode)
{
    const bool isLoad = opcode.starts_with("LDL");
    ++(isLoad ? accesses.loads : accesses.stores);
    (isLoad ? accesses.loadBytes : accesses.storeBytes) += bytesMovedBy(opcode);
}

/// For `//## File "k.cu", line 14`.
SourceLine sourceIn(std::string_view rest)
{
    const std::optional<std::int64_t> line = toInteger(upTo(after(rest, "\", line ").value_or(""), kBlanks));
    return {std::string(upTo(rest, "\"")), static_cast<std::uint64_t>(std::max<std::int64_t>(line.value_or(0), 0))};
}

std::optional<std::string_view> functionStartedBy(std::string_view line)
{
    if (removePrefix(line, "Function : ")) {
        return trimmed(line);
    }
    const bool isCode = removePrefix(line, ".section") && (line = trimmed(line), removePrefix(line, ".text."));
    return isCode ? std::optional(upTo(line, ",")) : std::nullopt;
}

} // namespace

Value DumpedFunction::smem(std::string_view fallbackArch) const
{
    const bool hasReserve = smNumberOf(arch.empty() ? fallbackArch : arch) >= 90 && shared >= kReservedSmemBytes;
    return minus(shared, hasReserve ? kReservedSmemBytes : 0);
}

bool looksLikeResourceDump(std::string_view text)
{
    return contains(text, " REG:") && contains(text, " STACK:");
}

bool looksLikeSass(std::string_view text)
{
    return contains(text, "/*0000*/") || contains(text, "/*0008*/");
}

std::vector<DumpedFunction> readResourceDump(std::string_view text)
{
    std::vector<DumpedFunction> functions;
    std::string arch;
    std::optional<FunctionRecord> named;
    Lines lines(text);
    while (const std::optional<std::string_view> whole = lines.next()) {
        std::string_view line = trimmed(*whole);
        if (removePrefix(line, "arch = ")) {
            arch = line;
        } else if (line.ends_with(':') && removePrefix(line, "Function ")) {
            named = {std::string(line.substr(0, line.size() - 1)), arch, lines.number()};
        } else if (named && contains(line, "REG:")) {
            functions.push_back({*named, valueOf(line, "REG:"), valueOf(line, "STACK:"), valueOf(line, "SHARED:")});
            named.reset();
        }
    }
    return functions;
}

std::vector<SassFunction> readSass(std::string_view text)
{
    std::vector<SassFunction> functions;
    std::string arch;
    SourceLine source;
    Lines lines(text);
    while (const std::optional<std::string_view> whole = lines.next()) {
        std::string_view line = trimmed(*whole);
        const std::string_view opcode = opcodeIn(line);
        if (const std::string_view stem = upTo(opcode, "."); (stem == "LDL" || stem == "STL") && !functions.empty()) {
            count(functions.back().local, opcode);
            functions.back().accessLines.push_back(lines.number());
            if (source.line > 0) {
                count(functions.back().bySource[source], opcode);
            }
        } else if (removePrefix(line, "//## File \"")) {
            source = sourceIn(line);
        } else if (removePrefix(line, ".target") || removePrefix(line, "code for ")) {
            arch = upTo(trimmed(line), " \t,");
        } else if (const std::optional<std::string_view> name = functionStartedBy(line)) {
            functions.push_back({{std::string(*name), arch, lines.number()}});
            source = {};
        }
    }
    return functions;
}

} // namespace assay::spill
