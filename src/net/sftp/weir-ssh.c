#include "config.h"

#include "weir-ssh.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include "weir-error.h"
#include "weir-ssh-words.h"

#define READ_SIZE (256 << 10)
/* Of the prompts and the complaints, only this many of the latest bytes are kept. */
#define MAX_TEXT 8192

/* A Channel is a descriptor, with what has been read from it. */
typedef struct
{
  int fd;          /* (owned) The descriptor is -1 while there is none. */
  GSource *source; /* (owned) (nullable) */
  GString *text;   /* (owned) */
} Channel;

struct _WeirSsh
{
  const WeirSshCallbacks *callbacks; /* (unowned) */
  gpointer user_data;                /* (unowned) */
  GStrv command;                     /* (owned) */

  Channel data;       /* This is the standard input and output of ssh. */
  Channel complaints; /* This is its standard error. */
  Channel terminal;
  /* (owned) This is ssh's side of the terminal, which would read as hung up if nobody had it open.
   */
  int far_side;
  gboolean reads_settings; /* The process that runs now is "ssh -G". */
  char *settings;          /* (owned) (nullable) */

  GString *output; /* (owned) */
  GSource *writer; /* (owned) (nullable) */
  GError *error;   /* (owned) (nullable) The process could not be started for this reason. */
};

static void start (WeirSsh *self);

static void
drop_source (GSource **source)
{
  if (*source != NULL)
    g_source_destroy (*source);
  g_clear_pointer (source, g_source_unref);
}

static GSource *
attach (WeirSsh *self, GSource *source, GSourceFunc func)
{
  g_source_set_callback (source, func, self, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

static void
watch (WeirSsh *self, Channel *channel, GUnixFDSourceFunc func)
{
  g_unix_set_fd_nonblocking (channel->fd, TRUE, NULL);
  channel->source =
      attach (self, g_unix_fd_source_new (channel->fd, G_IO_IN), G_SOURCE_FUNC (func));
}

static void
close_channel (Channel *channel)
{
  drop_source (&channel->source);
  if (channel->fd >= 0)
    close (channel->fd);
  channel->fd = -1;
  g_string_truncate (channel->text, 0);
}

static void
stop (WeirSsh *self)
{
  /* The signal reaches jump hosts too. It comes first, because an ssh that finds its terminal
   * closed sends an empty password. */
  if (self->terminal.fd >= 0)
    ioctl (self->terminal.fd, TIOCSIG, SIGINT);
  drop_source (&self->writer);
  close_channel (&self->data);
  close_channel (&self->complaints);
  close_channel (&self->terminal);
  if (self->far_side >= 0)
    close (self->far_side);
  self->far_side = -1;
}

/* Returns FALSE once the channel has ended. */
static gboolean
read_more (Channel *channel, gsize most)
{
  gsize before = channel->text->len;
  gssize size =
      read (channel->fd, g_string_set_size (channel->text, before + most)->str + before, most);
  gboolean goes_on = size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));

  g_string_truncate (channel->text, before + MAX (size, 0));
  return goes_on;
}

static gboolean
read_text (Channel *channel)
{
  if (channel->text->len > MAX_TEXT)
    g_string_erase (channel->text, 0, (gssize) (channel->text->len - MAX_TEXT));
  return read_more (channel, MAX_TEXT);
}

static gboolean
on_complaint (int fd, GIOCondition condition, gpointer user_data)
{
  return read_text (&((WeirSsh *) user_data)->complaints);
}

static gboolean
on_terminal (int fd, GIOCondition condition, gpointer user_data)
{
  WeirSsh *self = user_data;
  gboolean goes_on = read_text (&self->terminal);
  g_autofree char *prompt = weir_ssh_dup_prompt (self->terminal.text->str);

  if (prompt != NULL)
    {
      g_string_truncate (self->terminal.text, 0);
      self->callbacks->on_prompt (prompt, self->settings, self->user_data);
    }
  return goes_on;
}

static gboolean
on_data (int fd, GIOCondition condition, gpointer user_data)
{
  WeirSsh *self = user_data;
  gboolean goes_on = read_more (&self->data, READ_SIZE);

  if (goes_on && !self->reads_settings)
    self->callbacks->on_input (self->data.text, self->user_data);
  else if (!goes_on && self->reads_settings)
    {
      self->settings = g_strdup (self->data.text->str);
      self->reads_settings = FALSE;
      stop (self);
      start (self);
    }
  else if (!goes_on)
    {
      read_text (&self->complaints);
      self->callbacks->on_end (weir_ssh_explain_end (self->complaints.text->str), self->user_data);
    }
  return goes_on;
}

static gboolean
on_writable (int fd, GIOCondition condition, gpointer user_data)
{
  WeirSsh *self = user_data;
  gssize size = send (fd, self->output->str, self->output->len, MSG_NOSIGNAL);

  /* If ssh has ended, the reading side finds out why. */
  if (size >= 0 || (errno != EAGAIN && errno != EINTR))
    g_string_erase (self->output, 0, size);
  if (self->output->len == 0)
    drop_source (&self->writer);
  return G_SOURCE_CONTINUE;
}

GString *
weir_ssh_get_output (WeirSsh *self)
{
  if (self->writer == NULL && self->data.source != NULL && !self->reads_settings)
    self->writer =
        attach (self, g_unix_fd_source_new (self->data.fd, G_IO_OUT), G_SOURCE_FUNC (on_writable));
  return self->output;
}

void
weir_ssh_answer (WeirSsh *self, const char *answer)
{
  g_autofree char *line = g_strdup_printf ("%.*s\n", (int) strcspn (answer, "\r\n"), answer);

  /* Without its answer ssh would wait for ever, so it is ended. */
  if (write (self->terminal.fd, line, strlen (line)) != (gssize) strlen (line))
    ioctl (self->terminal.fd, TIOCSIG, SIGINT);
}

/* A raw terminal echoes nothing, and gives no character of a password a meaning. */
static gboolean
open_terminal (WeirSsh *self)
{
  int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  struct termios modes;
  char name[64];

  self->terminal.fd = posix_openpt (flags);
  if (self->terminal.fd < 0 || unlockpt (self->terminal.fd) != 0 ||
      ptsname_r (self->terminal.fd, name, sizeof name) != 0)
    return FALSE;
  self->far_side = open (name, flags);
  if (self->far_side < 0 || tcgetattr (self->far_side, &modes) != 0)
    return FALSE;
  cfmakeraw (&modes);
  return tcsetattr (self->far_side, TCSANOW, &modes) == 0;
}

/* This function runs in the child. nohup and a shell's "&" would have left the signals ignored. */
static void
take_terminal (gpointer user_data)
{
  signal (SIGHUP, SIG_DFL);
  signal (SIGINT, SIG_DFL);
  setsid ();
  ioctl (((WeirSsh *) user_data)->far_side, TIOCSCTTY, 0);
}

/* Returns the child's end of the new @channel, or -1. */
static int
open_channel (Channel *channel)
{
  int ends[2] = { -1, -1 };

  socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  channel->fd = ends[0];
  return ends[1];
}

static gboolean
spawn (WeirSsh *self, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GSubprocess) process = NULL;
  g_auto (GStrv) command = NULL;
  int input = open_channel (&self->data);
  int output = input >= 0 ? fcntl (input, F_DUPFD_CLOEXEC, 0) : -1;
  int complaints = open_channel (&self->complaints);

  g_subprocess_launcher_take_stdin_fd (launcher, input);
  g_subprocess_launcher_take_stdout_fd (launcher, output);
  g_subprocess_launcher_take_stderr_fd (launcher, complaints);
  if (output < 0 || complaints < 0 || !open_terminal (self))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
      return FALSE;
    }

  g_strv_builder_add_many (builder, self->command[0], self->reads_settings ? "-G" : NULL, NULL);
  g_strv_builder_addv (builder, (const char **) self->command + 1);
  command = g_strv_builder_end (builder);
  g_subprocess_launcher_setenv (launcher, "SSH_ASKPASS_REQUIRE", "never", TRUE);
  g_subprocess_launcher_set_child_setup (launcher, take_terminal, self, NULL);
  process = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  return process != NULL;
}

static gboolean
on_not_started (gpointer user_data)
{
  WeirSsh *self = user_data;

  self->callbacks->on_end (g_steal_pointer (&self->error), self->user_data);
  return G_SOURCE_REMOVE;
}

static void
start (WeirSsh *self)
{
  g_autoptr (GError) error = NULL;

  if (!spawn (self, &error))
    {
      self->error = g_error_new (
          WEIR_ERROR,
          g_error_matches (error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT) ? WEIR_ERROR_FAILED
                                                                      : WEIR_ERROR_TEMPORARY,
          _ ("SFTP needs OpenSSH’s “ssh”, which could not be started: %s"), error->message);
      self->writer = attach (self, g_timeout_source_new (0), on_not_started);
      return;
    }

  watch (self, &self->data, on_data);
  watch (self, &self->complaints, on_complaint);
  watch (self, &self->terminal, on_terminal);
  weir_ssh_get_output (self);
}

WeirSsh *
weir_ssh_new (const char *const *command,
              gboolean wants_settings,
              const WeirSshCallbacks *callbacks,
              gpointer user_data)
{
  WeirSsh *self = g_new (WeirSsh, 1);

  *self = (WeirSsh){ .callbacks = callbacks,
                     .user_data = user_data,
                     .command = g_strdupv ((GStrv) command),
                     .data = { .fd = -1, .text = g_string_new (NULL) },
                     .complaints = { .fd = -1, .text = g_string_new (NULL) },
                     .terminal = { .fd = -1, .text = g_string_new (NULL) },
                     .far_side = -1,
                     .reads_settings = wants_settings,
                     .output = g_string_new (NULL) };
  start (self);
  return self;
}

void
weir_ssh_free (WeirSsh *self)
{
  stop (self);
  g_string_free (self->data.text, TRUE);
  g_string_free (self->complaints.text, TRUE);
  g_string_free (self->terminal.text, TRUE);
  g_string_free (self->output, TRUE);
  g_clear_error (&self->error);
  g_strfreev (self->command);
  g_free (self->settings);
  g_free (self);
}
