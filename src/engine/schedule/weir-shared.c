#include "weir-shared.h"

WeirShared *
weir_shared_new (WeirClock *clock)
{
  WeirLimitMemory *memory = weir_limit_memory_new ();
  WeirShared self = { g_ptr_array_new (), memory, weir_host_limits_new (clock, memory),
                      weir_rate_limiter_new (clock) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_shared_free (WeirShared *self)
{
  g_ptr_array_unref (self->turns);
  weir_host_limits_free (self->hosts);
  weir_limit_memory_free (self->memory);
  weir_rate_limiter_free (self->limiter);
  g_free (self);
}
