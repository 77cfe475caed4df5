#pragma once

#include "weir-clock.h"

G_BEGIN_DECLS

/* A clock that starts at 0 and moves only when it is told to. */
#define WEIR_TYPE_FAKE_CLOCK (weir_fake_clock_get_type ())
G_DECLARE_FINAL_TYPE (WeirFakeClock, weir_fake_clock, WEIR, FAKE_CLOCK, WeirClock)

WeirFakeClock *weir_fake_clock_new (void);
/* Rings each alarm on the way at its own time, and lets the thread-default main context run dry
 * before time moves on. A @span of 0 does only the latter. */
void weir_fake_clock_advance (WeirFakeClock *self, GTimeSpan span);

/* Time passes with no alarm ringing, as for a process that is stopped. */
void weir_fake_clock_jump (WeirFakeClock *self, GTimeSpan span);

G_END_DECLS
