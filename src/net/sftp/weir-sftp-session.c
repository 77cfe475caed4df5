#include "config.h"

#include "weir-sftp-session.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-ssh.h"

/* The window is how many bytes all owners together may ask for ahead. OpenSSH has at most half of
 * the largest window on the wire. A request waits behind all the reads before it, so on a slow line
 * the window shrinks until that wait is short. */
#define FIRST_WINDOW (1 << 20)
#define MAX_WINDOW (4 << 20)
#define SHORT_WAIT G_TIME_SPAN_SECOND
#define LONG_WAIT (3 * G_TIME_SPAN_SECOND)

#define LONG_SILENCE (G_TIME_SPAN_SECOND * 9 / 10)

/* A Pending is a request that has not been answered. */
typedef struct
{
  WeirSftpRequest request; /* The subject is not kept. */
  gint64 asked;
  WeirSftpReplyFunc func;
  gpointer owner;  /* (unowned) (nullable) */
  gpointer detail; /* (unowned) (nullable) */
} Pending;

struct _WeirSftpSession
{
  const WeirSftpSessionCallbacks *callbacks; /* (unowned) */
  gpointer user_data;                        /* (unowned) */
  WeirSsh *ssh;                              /* (owned) */
  GPtrArray *owners;                         /* (owned) */
  GHashTable *pending;                       /* (owned) The table maps an id to a Pending. */
  guint32 last_id;
  gint64 window;
  gint64 silent_since; /* A reply has been due since this time, and no byte has come. */
  gboolean is_ready;
  gboolean is_stuck;
  gboolean is_abandoned;
};

void
weir_sftp_session_ask (WeirSftpSession *self,
                       WeirSftpRequest request,
                       WeirSftpReplyFunc func,
                       gpointer owner,
                       gpointer detail)
{
  Pending pending = { .request = { .type = request.type, .length = request.length },
                      .asked = g_get_monotonic_time (),
                      .func = func,
                      .owner = owner,
                      .detail = detail };

  if (g_hash_table_size (self->pending) == 0)
    self->silent_since = pending.asked;
  weir_sftp_packet_write (weir_ssh_get_output (self->ssh), ++self->last_id, &request);
  g_hash_table_insert (self->pending, GUINT_TO_POINTER (self->last_id),
                       g_memdup2 (&pending, sizeof pending));
}

void
weir_sftp_session_close_handle (WeirSftpSession *self, WeirSftpBytes handle)
{
  weir_sftp_session_ask (self, (WeirSftpRequest){ .type = WEIR_SFTP_CLOSE, .subject = handle },
                         NULL, NULL, NULL);
}

static void
adapt_window (WeirSftpSession *self, gint64 wait, gint64 size)
{
  if (wait < SHORT_WAIT)
    self->window = MIN (self->window + size, MAX_WINDOW);
  else if (wait > LONG_WAIT)
    self->window = MAX (self->window - size, WEIR_SFTP_READ_SIZE);
}

/* Returns whether the protocol allows @reply now. */
static gboolean
deliver (WeirSftpSession *self, const WeirSftpReply *reply)
{
  g_autofree Pending *pending = NULL;

  if (!self->is_ready)
    {
      self->is_ready = reply->type == WEIR_SFTP_VERSION && reply->id == WEIR_SFTP_PROTOCOL;
      if (self->is_ready)
        self->callbacks->on_ready (self->user_data);
      return self->is_ready;
    }

  if (!g_hash_table_steal_extended (self->pending, GUINT_TO_POINTER (reply->id), NULL,
                                    (gpointer *) &pending) ||
      !weir_sftp_packet_answers (reply, &pending->request))
    return FALSE;

  if (reply->type == WEIR_SFTP_DATA)
    adapt_window (self, self->silent_since - pending->asked, (gint64) reply->bytes.size);
  if (pending->owner != NULL)
    pending->func (pending->owner, reply, pending->detail);
  else if (reply->type == WEIR_SFTP_HANDLE)
    weir_sftp_session_close_handle (self, reply->bytes);
  return TRUE;
}

static GError *
explain_nonsense (const WeirSftpSession *self)
{
  if (self->is_ready)
    return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                _ ("the server sent a reply that SFTP does not allow"));
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                              _ ("the server does not answer in SFTP version 3; a start-up file of "
                                 "the account’s shell may be printing text"));
}

static void
on_input (GString *input, gpointer user_data)
{
  WeirSftpSession *self = user_data;
  gsize used = 0;

  self->silent_since = g_get_monotonic_time ();
  self->is_stuck = FALSE;
  while (!self->is_abandoned)
    {
      WeirSftpReply reply;
      gssize size =
          weir_sftp_packet_read ((WeirSftpBytes){ input->str + used, input->len - used }, &reply);

      if (size == 0)
        {
          g_string_erase (input, 0, (gssize) used);
          return;
        }
      if (size < 0 || !deliver (self, &reply))
        {
          self->callbacks->on_end (explain_nonsense (self), self->user_data);
          return;
        }
      used += size;
    }
  self->callbacks->on_end (g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                                _ ("another file has blocked the connection")),
                           self->user_data);
}

static void
on_prompt (const char *prompt, const char *settings, gpointer user_data)
{
  WeirSftpSession *self = user_data;

  self->callbacks->on_prompt (prompt, settings, self->user_data);
}

static void
on_end (GError *error, gpointer user_data)
{
  WeirSftpSession *self = user_data;

  self->callbacks->on_end (error, self->user_data);
}

WeirSftpSession *
weir_sftp_session_new (const char *const *command,
                       gboolean wants_settings,
                       const WeirSftpSessionCallbacks *callbacks,
                       gpointer user_data)
{
  static const WeirSshCallbacks own = { on_input, on_prompt, on_end };
  WeirSftpSession *self = g_new (WeirSftpSession, 1);

  *self = (WeirSftpSession){ .callbacks = callbacks,
                             .user_data = user_data,
                             .ssh = weir_ssh_new (command, wants_settings, &own, self),
                             .owners = g_ptr_array_new (),
                             .pending = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                             .window = FIRST_WINDOW };
  weir_sftp_packet_write (weir_ssh_get_output (self->ssh), WEIR_SFTP_PROTOCOL,
                          &(WeirSftpRequest){ .type = WEIR_SFTP_INIT });
  return self;
}

void
weir_sftp_session_free (WeirSftpSession *self)
{
  weir_ssh_free (self->ssh);
  g_ptr_array_unref (self->owners);
  g_hash_table_unref (self->pending);
  g_free (self);
}

void
weir_sftp_session_answer_prompt (WeirSftpSession *self, const char *answer)
{
  weir_ssh_answer (self->ssh, answer);
}

gboolean
weir_sftp_session_is_ready (const WeirSftpSession *self)
{
  return self->is_ready;
}

void
weir_sftp_session_join (WeirSftpSession *self, gpointer owner)
{
  g_ptr_array_add (self->owners, owner);
}

static void
disown (gpointer id, gpointer pending, gpointer owner)
{
  if (((Pending *) pending)->owner == owner)
    ((Pending *) pending)->owner = NULL;
}

void
weir_sftp_session_leave (WeirSftpSession *self, gpointer owner)
{
  g_ptr_array_remove_fast (self->owners, owner);
  g_hash_table_foreach (self->pending, disown, owner);
  self->is_stuck |= g_hash_table_size (self->pending) > 0 &&
                    g_get_monotonic_time () - self->silent_since > LONG_SILENCE;
}

GPtrArray *
weir_sftp_session_get_owners (const WeirSftpSession *self)
{
  return self->owners;
}

gint64
weir_sftp_session_get_share (const WeirSftpSession *self)
{
  return MAX (self->window / MAX (self->owners->len, 1), WEIR_SFTP_READ_SIZE);
}

gboolean
weir_sftp_session_is_stuck (const WeirSftpSession *self)
{
  return self->is_stuck || self->is_abandoned;
}

void
weir_sftp_session_abandon (WeirSftpSession *self)
{
  self->is_abandoned = TRUE;
}
