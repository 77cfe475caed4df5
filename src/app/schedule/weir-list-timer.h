#pragma once

#include "weir-clock.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* A list timer carries out the decisions of weir-schedule.h for one list. It starts the updates
 * that are due, pauses a run that must wait, and continues that run afterwards.
 *
 * The signal "changed" comes when the answer of one of the two questions below may have changed. */
#define WEIR_TYPE_LIST_TIMER (weir_list_timer_get_type ())
G_DECLARE_FINAL_TYPE (WeirListTimer, weir_list_timer, WEIR, LIST_TIMER, GObject)

/* @clock tells the time since 1970. */
WeirListTimer *weir_list_timer_new (WeirWorkspace *workspace, WeirClock *clock);
/* Call this function when the clock has been set, or the time zone has changed. */
void weir_list_timer_review_soon (WeirListTimer *self);

gboolean weir_list_timer_has_schedule (WeirListTimer *self);
/* Returns whether the timer has paused a run, which it will continue. */
gboolean weir_list_timer_holds_run (WeirListTimer *self);

G_END_DECLS
