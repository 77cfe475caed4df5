/* This file carries the caller's requests across to the engine's thread. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-engine-private.h"

typedef enum
{
  SET_OPTIONS,
  SET_ONLINE,
  ANSWER_LOGIN,
  START_FOR,
  CHANGE_ROWS,
  SET_DETAIL,
  IMPORT,
} CallKind;

/* A Call holds the arguments of any request. */
typedef struct
{
  CallKind kind;
  WeirRunner *runner; /* (unowned) */
  int value;          /* The request's boolean or enum argument. */
  guint id;
  char *text;           /* (owned) (nullable) */
  WeirSignIn *login;    /* (owned) (nullable) */
  GArray *rows;         /* (owned) (nullable) */
  WeirOptions *options; /* (owned) (nullable) */
  GTask *task;          /* (owned) (nullable) */
} Call;

static void
clear_call (Call *call)
{
  g_free (call->text);
  g_clear_pointer (&call->login, weir_sign_in_free);
  g_clear_pointer (&call->rows, g_array_unref);
  g_clear_pointer (&call->options, weir_options_free);
}

static void
make_call (gpointer data)
{
  g_autofree Call *call = data;

  if (call->kind == SET_OPTIONS)
    weir_runner_set_options (call->runner, call->options);
  else if (call->kind == SET_ONLINE)
    weir_runner_set_online (call->runner, call->value);
  else if (call->kind == ANSWER_LOGIN)
    weir_runner_answer_login (call->runner, call->text, call->login);
  else if (call->kind == START_FOR)
    weir_runner_start_for (call->runner, call->value);
  else if (call->kind == CHANGE_ROWS)
    weir_runner_change_rows (call->runner, call->value, call->rows);
  else if (call->kind == SET_DETAIL)
    weir_runner_set_detail (call->runner, call->id, call->value, call->text);
  else
    weir_runner_import (call->runner, call->value, call->task);
  clear_call (call);
}

/* Once the engine is closed, calls are dropped. */
static void
post (WeirEngine *self, Call call)
{
  call.runner = self->runner;
  if (self->is_open)
    weir_mailbox_post (self->given.home, make_call, g_memdup2 (&call, sizeof call));
  else
    clear_call (&call);
}

static void
post_plain (WeirEngine *self, void (*func) (WeirRunner *runner))
{
  if (self->is_open)
    weir_mailbox_post (self->given.home, (WeirCall) func, self->runner);
}

GTask *
weir_engine_new_task (WeirEngine *self,
                      gpointer data,
                      GDestroyNotify destroy,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_task_data (task, data, destroy);
  if (self->is_open)
    return g_steal_pointer (&task);
  g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "%s", _ ("The queue is closed"));
  return NULL;
}

void
weir_engine_set_options (WeirEngine *self, const WeirOptions *options)
{
  post (self, (Call){ .kind = SET_OPTIONS, .options = weir_options_copy (options) });
}

void
weir_engine_set_online (WeirEngine *self, gboolean online)
{
  post (self, (Call){ .kind = SET_ONLINE, .value = online });
}

void
weir_engine_answer_login (WeirEngine *self, const WeirSignIn *answer)
{
  post (self, (Call){ .kind = ANSWER_LOGIN,
                      .text = g_strdup (answer->origin),
                      .login = weir_sign_in_copy (answer) });
}

void
weir_engine_decline_login (WeirEngine *self, const char *origin)
{
  post (self, (Call){ .kind = ANSWER_LOGIN, .text = g_strdup (origin) });
}

void
weir_engine_start (WeirEngine *self)
{
  post_plain (self, weir_runner_start);
}

void
weir_engine_start_all (WeirEngine *self)
{
  post_plain (self, weir_runner_start_all);
}

void
weir_engine_start_for (WeirEngine *self, WeirPurpose purpose)
{
  post (self, (Call){ .kind = START_FOR, .value = purpose });
}

void
weir_engine_fetch_found (WeirEngine *self)
{
  post_plain (self, weir_runner_fetch_found);
}

void
weir_engine_pause (WeirEngine *self)
{
  post_plain (self, weir_runner_pause);
}

void
weir_engine_cancel (WeirEngine *self)
{
  post_plain (self, weir_runner_cancel);
}

void
weir_engine_change_rows (WeirEngine *self, WeirRowsChange what, GArray *rows)
{
  post (self, (Call){ .kind = CHANGE_ROWS,
                      .value = what,
                      .rows = rows != NULL ? g_array_ref (rows) : NULL });
}

void
weir_engine_set_detail (WeirEngine *self, guint id, WeirDetail what, const char *text)
{
  post (self, (Call){ .kind = SET_DETAIL, .value = what, .id = id, .text = g_strdup (text) });
}

static void
post_task (WeirEngine *self,
           WeirTaskKind kind,
           const WeirImport *import,
           GCancellable *cancellable,
           GAsyncReadyCallback callback,
           gpointer user_data)
{
  GTask *task =
      weir_engine_new_task (self, weir_import_copy (import), (GDestroyNotify) weir_import_free,
                            cancellable, callback, user_data);

  post (self, (Call){ .kind = IMPORT, .value = kind, .task = task });
}

void
weir_engine_import_async (WeirEngine *self,
                          const WeirImport *import,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  post_task (self, import->holds_checksums ? WEIR_TASK_LOAD_CHECKSUMS : WEIR_TASK_IMPORT, import,
             cancellable, callback, user_data);
}

void
weir_engine_verify_async (WeirEngine *self,
                          const char *manifest,
                          GArray *rows,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  post_task (self, WEIR_TASK_VERIFY, &(WeirImport){ .path = manifest, .rows = rows }, cancellable,
             callback, user_data);
}

void
weir_engine_find_status_async (WeirEngine *self,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data)
{
  post_task (self, WEIR_TASK_FIND_STATUS, &(WeirImport){ 0 }, cancellable, callback, user_data);
}

void
weir_engine_remove_source_async (WeirEngine *self,
                                 const char *address,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data)
{
  post_task (self, WEIR_TASK_REMOVE_SOURCE, &(WeirImport){ .text = address }, NULL, callback,
             user_data);
}

void
weir_engine_restore_source_async (WeirEngine *self,
                                  const char *address,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  post_task (self, WEIR_TASK_RESTORE_SOURCE, &(WeirImport){ .text = address }, NULL, callback,
             user_data);
}

void
weir_engine_accept_folder_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  post_task (self, WEIR_TASK_ACCEPT_FOLDER, &(WeirImport){ 0 }, NULL, callback, user_data);
}

void
weir_engine_count_move_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  post_task (self, WEIR_TASK_COUNT_MOVE, &(WeirImport){ 0 }, NULL, callback, user_data);
}

void
weir_engine_move_async (WeirEngine *self,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  post_task (self, WEIR_TASK_MOVE, &(WeirImport){ 0 }, cancellable, callback, user_data);
}

WeirImportReport *
weir_engine_import_finish (WeirEngine *self, GAsyncResult *result)
{
  GError *error = NULL;
  WeirImportReport *report = g_task_propagate_pointer (G_TASK (result), &error);

  if (report == NULL)
    {
      report = weir_import_report_new ();
      report->error = error;
    }
  return report;
}
