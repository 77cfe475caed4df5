#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* The watch looks at a window's download folder every few seconds during a run, on a worker.
 *
 * If a look does not return, as on a network drive whose server has gone, the watch pauses the run.
 * That frees the list's slots for the other lists. After any trouble with the folder, the watch
 * resumes the run once the folder can be written again. */
typedef struct _WeirFolderWatch WeirFolderWatch;

WeirFolderWatch *weir_folder_watch_new (WeirListTools *tools);
void weir_folder_watch_free (WeirFolderWatch *self);

/* Call this whenever the run's state has changed. The watch then stops waiting for the folder to
 * be mended. */
void weir_folder_watch_follow_state (WeirFolderWatch *self);
/* Call this when the run has paused by itself. The watch resumes the run once the folder has
 * free space for @bytes. */
void weir_folder_watch_await_mending (WeirFolderWatch *self, gint64 bytes);

G_END_DECLS
