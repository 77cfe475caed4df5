#pragma once

#include "weir-sftp-session.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* A WeirSftpJob is one request of the engine, from its task to the end of its body. A kind of job
 * puts it first in a struct of its own.
 *
 * A job tells the engine its news only from a source of its own. So the engine never frees a job or
 * starts another while a session is handing out replies. */
typedef struct _WeirSftpJob WeirSftpJob;

typedef struct
{
  gsize size;
  /* Sends the first requests. A job that is moved before it has replied is started again. */
  void (*start) (WeirSftpJob *job);
  /* Returns how many bytes it has put in @buffer, which is 0 if there are none just now. */
  gsize (*read) (WeirSftpJob *job, guint8 *buffer, gsize size);
  void (*clear) (WeirSftpJob *job);
} WeirSftpJobKind;

extern const WeirSftpJobKind weir_sftp_file_job;
extern const WeirSftpJobKind weir_sftp_folder_job;

/* These functions are those of whoever gives the job its session. */
typedef struct
{
  /* The job has turned out to be large. The function may stop it, to start it elsewhere. */
  void (*on_large) (WeirSftpJob *job, gpointer user_data);
  /* The job has stopped, and is about to be freed. */
  void (*on_gone) (WeirSftpJob *job, gpointer user_data);
} WeirSftpJobCallbacks;

struct _WeirSftpJob
{
  WeirBody body;
  const WeirSftpJobKind *kind;           /* (unowned) */
  const WeirSftpJobCallbacks *callbacks; /* (unowned) */
  gpointer user_data;                    /* (unowned) */
  GObject *transport;                    /* (owned) The transport keeps the user data alive. */
  WeirRequest request;
  char *path; /* (owned) This is the path on the server. */

  WeirSftpSession *session; /* (unowned) (nullable) */
  GString *handle;          /* (owned) (nullable) */
  gboolean is_large;        /* The job would fill a connection for a while. */

  WeirReplyFacts facts; /* The engine gets the facts as soon as they have a status. */
  gboolean is_whole;    /* The body ends after the bytes that the kind still has. */
  GError *error;        /* (owned) (nullable) */

  GTask *task;           /* (owned) (nullable) The task is NULL once the engine has the body. */
  GSource *news;         /* (owned) */
  GSource *cancellation; /* (owned) */
  gboolean is_drained;   /* The last read found nothing, and there has been no news since. */
  WeirBodyFunc on_readable;
  gpointer reader; /* (unowned) */
};

/* Takes over @task. */
WeirSftpJob *weir_sftp_job_new (const WeirRequest *request,
                                const char *path,
                                GTask *task,
                                const WeirSftpJobCallbacks *callbacks,
                                gpointer user_data);

void weir_sftp_job_start (WeirSftpJob *self, WeirSftpSession *session);
/* Leaves the session, if the job has one. */
void weir_sftp_job_stop (WeirSftpJob *self);
/* Stops the job, and takes over @error. With a @status above 0, the error is the server's reply. */
void weir_sftp_job_fail (WeirSftpJob *self, guint status, GError *error);

/* ---- For the kinds ---- */

/* Asks about @path, or about the job's handle if @path is NULL. */
void weir_sftp_job_ask (WeirSftpJob *self,
                        WeirSftpType type,
                        const char *path,
                        WeirSftpReplyFunc func,
                        gpointer detail);
WeirSftpBytes weir_sftp_job_get_handle (const WeirSftpJob *self);
/* Fails the job with the server's status @reply. */
void weir_sftp_job_fail_as_told (WeirSftpJob *self, const WeirSftpReply *reply);
/* Lets the engine know that there are facts or bytes. */
void weir_sftp_job_wake (WeirSftpJob *self);
/* Stops the job, whose body is whole. */
void weir_sftp_job_finish (WeirSftpJob *self);

G_END_DECLS
