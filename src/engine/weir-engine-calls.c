/* Carries the caller's requests across to the runner's thread. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-engine-private.h"

typedef struct
{
  WeirRunner *runner;
  void (*plain) (WeirRunner *runner);
  void (*with_data) (WeirRunner *runner, gpointer data);
  gpointer data;
  GDestroyNotify destroy;
} Call;

static void
make_call (gpointer data)
{
  g_autofree Call *call = data;

  if (call->runner != NULL && call->plain != NULL)
    call->plain (call->runner);
  else if (call->runner != NULL)
    call->with_data (call->runner, call->data);

  if (call->destroy != NULL)
    call->destroy (call->data);
}

/* Has the runner called on its thread. Once the engine is closed, only the data is freed. */
static void
call_runner (WeirEngine *self, Call call)
{
  call.runner = self->is_open ? self->runner : NULL;
  if (self->is_open)
    weir_mailbox_post (self->home, make_call, g_memdup2 (&call, sizeof call));
  else
    make_call (g_memdup2 (&call, sizeof call));
}

void
weir_engine_call_runner (WeirEngine *self, void (*func) (WeirRunner *runner))
{
  call_runner (self, (Call){ .plain = func });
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

/* ---- Steering ---- */

static void
set_options (WeirRunner *runner, gpointer options)
{
  weir_runner_set_options (runner, options);
}

void
weir_engine_set_options (WeirEngine *self, const WeirOptions *options)
{
  call_runner (self, (Call){ .with_data = set_options,
                             weir_options_copy (options),
                             (GDestroyNotify) weir_options_free });
}

static void
set_online (WeirRunner *runner, gpointer online)
{
  weir_runner_set_online (runner, *(gboolean *) online);
}

void
weir_engine_set_online (WeirEngine *self, gboolean online)
{
  call_runner (self, (Call){ .with_data = set_online, g_memdup2 (&online, sizeof online), g_free });
}

typedef struct
{
  char *origin;
  char *user;
  char *password;
} Login;

static void
free_login (gpointer data)
{
  g_autofree Login *login = data;

  g_free (login->origin);
  g_free (login->user);
  g_free (login->password);
}

static void
answer_login (WeirRunner *runner, gpointer data)
{
  const Login *login = data;

  weir_runner_answer_login (runner, login->origin, login->user, login->password);
}

void
weir_engine_answer_login (WeirEngine *self,
                          const char *origin,
                          const char *user,
                          const char *password)
{
  Login login = { g_strdup (origin), g_strdup (user), g_strdup (password) };

  call_runner (self,
               (Call){ .with_data = answer_login, g_memdup2 (&login, sizeof login), free_login });
}

void
weir_engine_start (WeirEngine *self)
{
  weir_engine_call_runner (self, weir_runner_start);
}

void
weir_engine_start_all (WeirEngine *self)
{
  weir_engine_call_runner (self, weir_runner_start_all);
}

static void
start_for (WeirRunner *runner, gpointer purpose)
{
  weir_runner_start_for (runner, *(WeirPurpose *) purpose);
}

void
weir_engine_start_for (WeirEngine *self, WeirPurpose purpose)
{
  call_runner (self,
               (Call){ .with_data = start_for, g_memdup2 (&purpose, sizeof purpose), g_free });
}

void
weir_engine_pause (WeirEngine *self)
{
  weir_engine_call_runner (self, weir_runner_pause);
}

void
weir_engine_cancel (WeirEngine *self)
{
  weir_engine_call_runner (self, weir_runner_cancel);
}

typedef struct
{
  WeirRowsChange change;
  GArray *rows; /* Nullable. */
} Change;

static void
free_change (gpointer data)
{
  g_autofree Change *change = data;

  g_clear_pointer (&change->rows, g_array_unref);
}

static void
change_rows (WeirRunner *runner, gpointer data)
{
  const Change *change = data;

  weir_runner_change_rows (runner, change->change, change->rows);
}

void
weir_engine_change_rows (WeirEngine *self, WeirRowsChange what, GArray *rows)
{
  Change change = { what, rows != NULL ? g_array_ref (rows) : NULL };

  call_runner (self,
               (Call){ .with_data = change_rows, g_memdup2 (&change, sizeof change), free_change });
}

typedef struct
{
  guint id;
  WeirDetail detail;
  char *text;
} Detail;

static void
free_detail (gpointer data)
{
  g_autofree Detail *detail = data;

  g_free (detail->text);
}

static void
set_detail (WeirRunner *runner, gpointer data)
{
  const Detail *detail = data;

  weir_runner_set_detail (runner, detail->id, detail->detail, detail->text);
}

void
weir_engine_set_detail (WeirEngine *self, guint id, WeirDetail what, const char *text)
{
  Detail detail = { id, what, g_strdup (text) };

  call_runner (self,
               (Call){ .with_data = set_detail, g_memdup2 (&detail, sizeof detail), free_detail });
}

/* ---- Imports ---- */

typedef struct
{
  GTask *task;
  WeirChore chore;
} Import;

static void
start_import (WeirRunner *runner, gpointer data)
{
  const Import *import = data;

  weir_runner_import (runner, import->task, import->chore);
}

static void
import_as (WeirEngine *self,
           WeirChore chore,
           const WeirImport *what,
           GCancellable *cancellable,
           GAsyncReadyCallback callback,
           gpointer user_data)
{
  Import import = { weir_engine_new_task (self, weir_import_copy (what),
                                          (GDestroyNotify) weir_import_free, cancellable, callback,
                                          user_data),
                    chore };

  call_runner (self,
               (Call){ .with_data = start_import, g_memdup2 (&import, sizeof import), g_free });
}

void
weir_engine_import_async (WeirEngine *self,
                          const WeirImport *import,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  import_as (self, WEIR_CHORE_NONE, import, cancellable, callback, user_data);
}

void
weir_engine_do_chore_async (WeirEngine *self,
                            WeirChore chore,
                            const char *path,
                            GArray *rows,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  import_as (self, chore, &(WeirImport){ .path = path, .rows = rows }, cancellable, callback,
             user_data);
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
