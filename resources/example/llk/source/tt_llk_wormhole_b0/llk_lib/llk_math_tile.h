// Synthetic: invented code in the style of an LLK, for Assay's example. Nothing here runs.
#pragma once

#include "ckernel.h"

inline void math_init()
{
    TTI_SEMINIT(2, 0, p_stall::SEMAPHORE_1);
    cfg_reg_rmw_tensix<ZERO_FLAG_RMW>(1);
}

inline void math_tile(word wide, word row)
{
    mailbox_write(UnpackThreadId, row);
    t6_semaphore_wait_on_max(semaphore::MATH_PACK);
    cfg_reg_rmw_tensix<WIDE_DEST_RMW>(wide);
    TTI_MVMUL(16);
    TTI_CLEARDVALID(1);
    t6_semaphore_post(semaphore::MATH_PACK);
}

inline void math_square(word row)
{
    TTI_SFPLOAD(0, row);
    TTI_SFPMUL(0, 0, 1);
    TTI_SFPSTORE(1, row);
}
