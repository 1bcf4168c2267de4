// Synthetic: invented code in the style of an LLK, for Assay's example. Nothing here runs.
#pragma once

#include "cfg_defines.h"
#include "ckernel_ops.h"

using word = unsigned;

struct semaphore { enum { MATH_PACK, UNPACK_SYNC }; };
struct mutex { enum { REG_RMW }; };
enum ThreadId { UnpackThreadId, MathThreadId, PackThreadId };

extern volatile word* regfile;
volatile word* get_cfg_pointer();
template <word Word, word Shift, word Mask> void cfg_reg_rmw_tensix(word value);
void reg_write(word address, word value);
void sync_regfile_write(word index);
void semaphore_post(word which);
void t6_semaphore_post(word which);
void t6_semaphore_get(word which);
void t6_semaphore_wait_on_max(word which);
void t6_semaphore_wait_on_zero(word which);
void t6_semaphore_drain(word which);
void t6_mutex_acquire(word which);
void t6_mutex_release(word which);
void mailbox_write(word thread, word value);
word mailbox_read(word thread);
