// Synthetic: invented code in the style of an LLK, for Assay's example. Nothing here runs.
#pragma once

#include "ckernel.h"

inline void unpack_init(word format, word rows)
{
    volatile word* cfg = get_cfg_pointer();
    t6_mutex_acquire(mutex::REG_RMW);
    cfg_reg_rmw_tensix<SRCA_FORMAT_RMW>(format);
    t6_mutex_release(mutex::REG_RMW);
    cfg[FACE_ROWS_ADDR32] = rows;

    regfile[4] = rows;
    regfile[5] = rows * 2;
    regfile[6] = rows * 4;
    sync_regfile_write(6);
}

inline void unpack_tile(word address)
{
    volatile word* cfg = get_cfg_pointer();
    cfg[TILE_BASE_ADDR32] = address;
    semaphore_post(semaphore::UNPACK_SYNC);

    // Hold the unpacker until the store above has landed.
    TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
    TTI_UNPACR(0);
    t6_semaphore_get(semaphore::UNPACK_SYNC);
}

inline void unpack_to_dest()
{
    volatile word* cfg = get_cfg_pointer();
    cfg[TILE_BASE_ADDR32] = mailbox_read(MathThreadId);
    TTI_UNPACR(1);
    TTI_SETDVALID(1);
}

inline void unpack_note_progress(word tiles)
{
    // Only the host's debugger reads this register.
    constexpr word scratch = 0xf0;
    reg_write(scratch, tiles);
}
