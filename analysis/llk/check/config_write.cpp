// From the text of a write's target to its field, word and mask.
#include "analysis/core/text.h"
#include "analysis/llk/check/ops.h"
#include "analysis/llk/facts/tokens.h"

namespace assay::llk {

namespace {

constexpr std::string_view kAddress = "_ADDR32";
constexpr std::uint64_t kMostWord = 0xFFFFFFFF;

std::optional<std::uint64_t> defined(const Defines& defines, std::string_view name)
{
    const auto found = defines.find(name);
    return found == defines.end() ? std::nullopt : std::optional(found->second);
}

/// The F of the first identifier F<suffix>. `text` is left with what follows it.
std::string_view takeField(std::string_view& text, std::string_view suffix)
{
    for (std::string_view token = takeToken(text); !token.empty(); token = takeToken(text)) {
        if (token.size() > suffix.size() && token.ends_with(suffix)) {
            return token.substr(0, token.size() - suffix.size());
        }
    }
    return {};
}

/// A sign and a literal, if they come next.
std::int64_t takeOffset(std::string_view& text)
{
    std::string_view rest = text;
    const std::string_view sign = takeToken(rest);
    const std::optional<std::uint64_t> literal = integerLiteral(takeToken(rest));
    if ((sign != "+" && sign != "-") || !literal || *literal > kMostWord) {
        return 0;
    }
    text = rest;
    return static_cast<std::int64_t>(*literal) * (sign == "+" ? 1 : -1);
}

bool goesOn(std::string_view rest)
{
    const std::string_view sign = takeToken(rest);
    return (sign == "+" || sign == "-") && !takeToken(rest).ends_with(kAddress);
}

void setMask(ConfigWrite& write, const Op& op, bool isShifted, const Defines& defines)
{
    if (write.mode == WriteMode::Full) {
        write.mask = ~0U;
        return;
    }
    const std::vector<std::string_view> arguments =
        topLevelParts(op.fact->family == Family::Call ? between(op.fact->text, '<', '>') : "");
    const bool hasThird = arguments.size() == 3;
    std::optional<std::uint64_t> mask;
    if (hasThird) {
        const std::string_view third = trimmed(arguments.back());
        mask = integerLiteral(third) ? integerLiteral(third) : defined(defines, third);
    }
    if (!mask) {
        mask = defined(defines, std::string(write.field) + "_MASK");
        write.isExact = mask && !hasThird && !isShifted && !op.isInstruction;
    }
    write.mask = static_cast<std::uint32_t>(mask.value_or(0));
}

} // namespace

ConfigWrite configWriteOf(const Op& op, std::string_view target, WriteMode mode, const Defines& defines)
{
    std::string_view rest = target;
    ConfigWrite write{target, takeField(rest, kAddress), mode};
    const std::int64_t offset = takeOffset(rest);
    if (write.field.empty()) {
        rest = target;
        write.field = takeField(rest, "_RMW");
    }
    write.isOpenEnded = goesOn(rest);
    if (const auto word = defined(defines, std::string(write.field).append(kAddress)); word && *word <= kMostWord) {
        write.word = static_cast<std::int64_t>(*word) + offset;
    }
    write.wordCount = op.isInstruction && contains(op.fact->name, "WRCFG") && contains(target, "WRCFG_128b") ? 4 : 1;
    setMask(write, op, offset != 0, defines);
    return write;
}

} // namespace assay::llk
