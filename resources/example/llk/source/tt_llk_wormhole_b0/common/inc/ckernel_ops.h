// Synthetic: invented code in the style of an LLK, for Assay's example. Nothing here runs.
#pragma once

#define INSTRUCTION_WORD(...) static_cast<void>(0)
#define TTI_STALLWAIT(held, condition) INSTRUCTION_WORD(held, condition)
#define TTI_SEMINIT(most, start, which) INSTRUCTION_WORD(most, start, which)
#define TTI_WRCFG(gpr, width, word) INSTRUCTION_WORD(gpr, width, word)
#define TTI_UNPACR(bank) INSTRUCTION_WORD(bank)
#define TTI_PACR(rows) INSTRUCTION_WORD(rows)
#define TTI_MVMUL(rows) INSTRUCTION_WORD(rows)
#define TTI_SETDVALID(banks) INSTRUCTION_WORD(banks)
#define TTI_CLEARDVALID(banks) INSTRUCTION_WORD(banks)
#define TTI_SFPLOAD(reg, row) INSTRUCTION_WORD(reg, row)
#define TTI_SFPMUL(a, b, out) INSTRUCTION_WORD(a, b, out)
#define TTI_SFPSTORE(reg, row) INSTRUCTION_WORD(reg, row)
