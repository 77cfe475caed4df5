#pragma once

#include "weir-jobs.h"
#include "weir-publisher.h"

G_BEGIN_DECLS

/* Carries out the policy after an attempt that failed: it has the job try again, and rests its
 * host, or leaves the host to wait for a login or for the network. */
typedef struct _WeirFailureHandler WeirFailureHandler;

/* It borrows all of these. With @asks_logins, a 401 is put to the user. */
WeirFailureHandler *weir_failure_handler_new (WeirJobs *jobs,
                                              WeirPublisher *publisher,
                                              WeirClock *clock,
                                              GRand *random,
                                              gboolean asks_logins);
void weir_failure_handler_free (WeirFailureHandler *handler);

/* Returns FALSE if the failure is final. A run that is @stopping says and asks nothing more. */
gboolean weir_failure_handler_try_again (WeirFailureHandler *handler,
                                         WeirJob *job,
                                         const WeirAttemptEnd *end,
                                         guint retries,
                                         gboolean stopping);

void weir_failure_handler_set_online (WeirFailureHandler *handler, gboolean online);
void weir_failure_handler_note_login (WeirFailureHandler *handler,
                                      const char *origin,
                                      gboolean declined);

/* Lets the user be asked again for logins that they declined; or for any, as a run ends. */
void weir_failure_handler_forget_logins (WeirFailureHandler *handler, gboolean all);

G_END_DECLS
