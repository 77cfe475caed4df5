#pragma once

#include "weir-host-watch.h"

G_BEGIN_DECLS

/* Carries out the policy after an attempt that failed: it has the job try again, and rests its
 * host, or leaves the host to wait for a login or for the network. */
typedef struct _WeirFailureHandler WeirFailureHandler;

/* Returns a job's row to the queue as WEIR_STATE_PASSED_OVER. It gets the watch's owner. */
typedef void (*WeirPassOverFunc) (WeirJob *job, gpointer owner);

/* It borrows @watch. With @asks_logins, a 401 is put to the user, and its row is passed over until
 * they have answered. */
WeirFailureHandler *
weir_failure_handler_new (WeirHostWatch *watch, gboolean asks_logins, WeirPassOverFunc pass_over);
void weir_failure_handler_free (WeirFailureHandler *self);

/* Returns FALSE if the failure is final; otherwise the job may be gone. A run that is @stopping
 * says and asks nothing more. */
gboolean weir_failure_handler_try_again (WeirFailureHandler *self,
                                         WeirJob *job,
                                         const WeirAttemptEnd *end,
                                         gboolean stopping);

void weir_failure_handler_set_online (WeirFailureHandler *self, gboolean online);
void
weir_failure_handler_note_login (WeirFailureHandler *self, const char *origin, gboolean declined);

/* Lets the user be asked again for logins that they declined; or for any, as a run ends. */
void weir_failure_handler_forget_logins (WeirFailureHandler *self, gboolean all);

/* Whether the user has been asked for a login, and has not answered. */
gboolean weir_failure_handler_awaits_login (WeirFailureHandler *self);

G_END_DECLS
