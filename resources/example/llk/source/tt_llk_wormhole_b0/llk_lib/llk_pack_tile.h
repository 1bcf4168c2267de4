// Synthetic: invented code in the style of an LLK, for Assay's example. Nothing here runs.
#pragma once

#include "ckernel.h"

inline void pack_reconfig_format(word format)
{
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::PACK);
    cfg_reg_rmw_tensix<DEST_FORMAT_RMW>(format);
}

inline void pack_reconfig_stride()
{
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    TTI_WRCFG(7, p_cfg::WRCFG_32b, PACK_STRIDE_ADDR32);
}

inline void pack_tile(word relu)
{
    t6_semaphore_wait_on_zero(semaphore::MATH_PACK);
    cfg_reg_rmw_tensix<RELU_RMW>(relu);
    TTI_PACR(16);
    t6_semaphore_get(semaphore::MATH_PACK);
}

inline void pack_finish()
{
    t6_semaphore_drain(semaphore::MATH_PACK);
}
