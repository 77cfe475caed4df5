#include "weir-shared.h"

WeirShared *
weir_shared_new (WeirClock *clock)
{
  WeirLimitMemory *memory = weir_limit_memory_new ();
  WeirShared self = { g_ptr_array_new (), memory, weir_host_limits_new (clock, memory),
                      weir_rate_limiter_new (clock), weir_neighbours_new () };

  return g_memdup2 (&self, sizeof self);
}

void
weir_shared_free (WeirShared *self)
{
  g_ptr_array_unref (self->turns);
  weir_host_limits_free (self->hosts);
  weir_limit_memory_free (self->memory);
  weir_rate_limiter_free (self->limiter);
  weir_neighbours_free (self->neighbours);
  g_free (self);
}
