#pragma once

#include "weir-clock.h"
#include "weir-mailbox.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* What options call for on the disk, done off the engine's thread: reading the files that they
 * name, making the folder, and watching for one in trouble to be mended. */
typedef struct _WeirSetupWorker WeirSetupWorker;

typedef struct
{
  /* Options have been applied. @error is nullable. */
  void (*applied) (const GError *error, gpointer owner);
  WeirCall folder_mended;
} WeirSetupWorkerFuncs;

WeirSetupWorker *weir_setup_worker_new (WeirTransport *transport,
                                        WeirClock *clock,
                                        WeirMailbox *home,
                                        const WeirSetupWorkerFuncs *funcs,
                                        gpointer owner);
void weir_setup_worker_free (WeirSetupWorker *self);

/* For the first options. It blocks. */
gboolean
weir_setup_worker_apply_now (WeirSetupWorker *self, const WeirOptions *options, GError **error);

/* Reads what differs from the last ones, and makes a new folder. */
void weir_setup_worker_apply (WeirSetupWorker *self, const WeirOptions *options);

/* The next options have all their files read again, since those may have been renewed. */
void weir_setup_worker_forget_files (WeirSetupWorker *self);

/* Looks at @folder after @wait and every few seconds from then on, until it can take @room bytes.
 * NULL stops that. */
void weir_setup_worker_watch_folder (WeirSetupWorker *self,
                                     const char *folder,
                                     gint64 room,
                                     gint64 wait);

gboolean weir_setup_worker_is_applying (WeirSetupWorker *self);
gboolean weir_setup_worker_is_idle (WeirSetupWorker *self);

G_END_DECLS
