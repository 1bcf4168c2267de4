// Synthetic: an invented dataflow kernel, for Assay's example. Nothing here runs.
void cb_reserve_back(int buffer, int pages), cb_push_back(int buffer, int pages);
void noc_async_read(int from, int to), noc_async_write(int from, int to), noc_async_read_barrier();
void noc_async_writes_flushed(), noc_semaphore_inc(int address, int by);

void kernel_main()
{
    cb_reserve_back(0, 1);
    noc_async_read(0x1000, 0x2000);
    noc_async_read_barrier();
    cb_push_back(0, 1);

    noc_async_write(0x2000, 0x3000);
    noc_async_writes_flushed();
    noc_semaphore_inc(0x4000, 1);
}
