#include "config.h"

#include "weir-fetch.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-server-reason.h"
#include "weir-share-link.h"
#include "weir-source.h"
#include "weir-url.h"
#include "weir-zip-link.h"

/* The fetches divide this budget among themselves. Each has two buffers of the size of its
 * share. */
#define BUFFER_BUDGET (8 << 20)
#define MAX_BUFFER (512 << 10)
#define MIN_BUFFER (32 << 10)
#define MIN_READ 1024

struct _WeirFetch
{
  const WeirListTools *tools; /* (unowned) */
  char *url;                  /* (owned) The owner asked for this URL. */
  WeirRequest request;        /* (owned) This request was sent last. */
  GCancellable *cancellable;  /* (owned) (nullable) NULL once the reply has come. */
  WeirReplyFunc on_reply;     /* NULL if the fetch was freed before its reply came. */
  gpointer user_data;         /* (unowned) */

  /* These members are for the web pages that stand before the file of a share link. */
  WeirReplyFacts reply;
  GString *page;      /* (owned) (nullable) A page is being read. */
  GSource *on_cancel; /* (owned) (nullable) */
  guint n_pages;
  gboolean takes_page; /* The link has turned out to be no share link. */

  WeirBody *body; /* (owned) (nullable) NULL before the reply, and after hanging up. */
  WeirBodyState state;
  gint64 position;
  gint64 length;

  WeirRateLimiterWaiter waiter; /* The waiter also holds the owner's on_readable function. */
  gboolean listening;

  guint8 *filling; /* (owned) (nullable) */
  guint8 *taken;   /* (owned) (nullable) */
  gsize n_filled;
  gsize capacity;
};

static void on_opened (GObject *transport, GAsyncResult *result, gpointer user_data);

/* Takes over the nullable @error, which says why no reply came. */
static void
deliver (WeirFetch *self, GError *error)
{
  g_auto (WeirReplyFacts) reply = self->reply;

  self->reply = WEIR_REPLY_FACTS_INIT;
  g_clear_object (&self->cancellable);
  if (reply.failure != NULL)
    error = weir_server_reason_explain (&reply, self->url);
  self->on_reply (&reply, error, self->user_data);
}

/* Requests @url in place of the last request's URL, which has led to it. Takes over @url. */
static void
send_to (WeirFetch *self, char *url)
{
  WeirRequest *request = &self->request;

  if (!weir_url_is_same_origin (url, request->url))
    request->provenance.named_by = WEIR_NAMED_BY_PAGE;
  /* The reply to HEAD would lack the page that leads to the file. */
  if (weir_request_is_head (request))
    request->method = NULL;
  g_free ((char *) request->url);
  request->url = url;
  weir_transport_open_async (self->tools->transport, request, self->cancellable, on_opened, self);
}

/* ---- The pages of a share link ---- */

static void
drop_page (WeirFetch *self)
{
  weir_fetch_hang_up (self);
  if (self->page != NULL)
    {
      g_string_free (g_steal_pointer (&self->page), TRUE);
      g_source_destroy (self->on_cancel);
    }
  g_clear_pointer (&self->on_cancel, g_source_unref);
  g_clear_pointer (&self->filling, g_free);
  self->state = WEIR_BODY_COMING;
}

static void
follow_page (WeirFetch *self, const char *text)
{
  const char *link = weir_share_link_find (self->url, &self->reply, self->n_pages);
  char *next = weir_share_link_follow (&(WeirSharePage){ .link = link,
                                                         .asked = self->request.url,
                                                         .n_passed = self->n_pages++,
                                                         .reply = &self->reply,
                                                         .text = text });

  drop_page (self);
  if (next == NULL)
    {
      deliver (self, NULL);
      return;
    }

  self->takes_page = g_str_equal (next, self->request.url);
  /* The pages to come belong to the share link that a redirect has led to. */
  if (link != self->url && !self->takes_page)
    {
      g_free (self->url);
      self->url = g_steal_pointer (&self->reply.final_url);
    }
  weir_reply_facts_clear (&self->reply);
  send_to (self, next);
}

static void
read_page (gpointer user_data)
{
  WeirFetch *self = user_data;
  GError *error = NULL;

  if (!g_cancellable_set_error_if_cancelled (self->cancellable, &error))
    weir_fetch_read_to_memory (self, self->page, WEIR_MAX_SHARE_PAGE, &error);

  if (error != NULL)
    {
      drop_page (self);
      weir_reply_facts_clear (&self->reply);
      deliver (self, error);
    }
  else if (self->state != WEIR_BODY_COMING || self->page->len > WEIR_MAX_SHARE_PAGE)
    follow_page (self, self->page->str);
  else
    weir_fetch_wait (self);
}

static gboolean
on_page_cancelled (GCancellable *cancellable, gpointer user_data)
{
  read_page (user_data);
  return G_SOURCE_REMOVE;
}

static void
begin_page (WeirFetch *self)
{
  self->page = g_string_new (NULL);
  self->on_cancel = g_cancellable_source_new (self->cancellable);
  g_source_set_callback (self->on_cancel, G_SOURCE_FUNC (on_page_cancelled), self, NULL);
  g_source_attach (self->on_cancel, g_main_context_get_thread_default ());
  weir_fetch_begin_body (self, 0, -1, BUFFER_BUDGET / MIN_BUFFER, read_page, self);
  read_page (self);
}

/* ---- The request ---- */

static void
on_opened (GObject *transport, GAsyncResult *result, gpointer user_data)
{
  WeirFetch *self = user_data;
  WeirReplyFacts *reply = &self->reply;
  g_autoptr (GError) error = NULL;

  self->body = weir_transport_open_finish (WEIR_TRANSPORT (transport), result, reply, &error);
  if (self->on_reply == NULL)
    {
      g_clear_object (&self->cancellable);
      weir_fetch_free (self);
    }
  else if (error != NULL || self->request.wants == WEIR_WANT_LISTING || self->takes_page ||
           weir_share_link_find (self->url, reply, self->n_pages) == NULL)
    deliver (self, g_steal_pointer (&error));
  else if (reply->failure != NULL)
    follow_page (self, reply->explanation != NULL ? reply->explanation : "");
  else
    begin_page (self);
}

WeirFetch *
weir_fetch_open (const WeirListTools *tools,
                 const WeirRequest *request,
                 WeirReplyFunc on_reply,
                 gpointer user_data)
{
  WeirFetch *self = g_new0 (WeirFetch, 1);
  gboolean reads_file =
      request->wants != WEIR_WANT_LISTING || weir_zip_link_find (request->url) != NULL;
  char *download_url = reads_file ? weir_share_link_dup_download_url (request->url) : NULL;

  self->tools = tools;
  self->url = g_strdup (request->url);
  self->cancellable = g_cancellable_new ();
  self->on_reply = on_reply;
  self->user_data = user_data;
  self->reply = WEIR_REPLY_FACTS_INIT;
  weir_request_copy (&self->request, request);
  self->request.sign = weir_source_sign;
  if (download_url != NULL)
    send_to (self, download_url);
  else
    weir_transport_open_async (tools->transport, &self->request, self->cancellable, on_opened,
                               self);
  return self;
}

void
weir_fetch_cancel (WeirFetch *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
weir_fetch_begin_body (WeirFetch *self,
                       gint64 offset,
                       gint64 length,
                       guint n_readers,
                       WeirCall on_readable,
                       gpointer user_data)
{
  self->position = offset;
  self->length = length;
  self->waiter = (WeirRateLimiterWaiter){ .func = on_readable, .user_data = user_data };
  self->capacity = CLAMP (BUFFER_BUDGET / n_readers, MIN_BUFFER, MAX_BUFFER);
  if (length >= 0 && length - offset < (gint64) self->capacity)
    self->capacity = length - offset + MIN_READ;
}

void
weir_fetch_hang_up (WeirFetch *self)
{
  /* A fetch that was freed before its reply came can outlive its list's tools. */
  if (self->waiter.link.data != NULL)
    weir_rate_limiter_leave (self->tools->limiter, &self->waiter);
  g_clear_pointer (&self->body, weir_body_free);
  self->listening = FALSE;
}

void
weir_fetch_free (WeirFetch *self)
{
  if (self->cancellable != NULL && self->page == NULL)
    {
      self->on_reply = NULL;
      weir_fetch_cancel (self);
      return;
    }
  drop_page (self);
  g_clear_object (&self->cancellable);
  weir_request_clear (&self->request);
  weir_reply_facts_clear (&self->reply);
  g_free (self->url);
  g_free (self->taken);
  g_free (self);
}

gboolean
weir_fetch_is_full (const WeirFetch *self)
{
  return self->capacity - self->n_filled < MIN_READ;
}

static gboolean
wants_more (const WeirFetch *self)
{
  return self->body != NULL && !self->listening && self->waiter.link.data == NULL &&
         !weir_fetch_is_full (self);
}

static WeirBodyState
judge_read (const WeirFetch *self, gssize size, GError **error)
{
  gboolean ended = size == 0 || size == WEIR_READ_UNCONFIRMED_END;

  if (size == WEIR_READ_FAILED)
    return WEIR_BODY_BROKEN;
  if (self->length >= 0 && self->position > self->length)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the server sent more than it announced"));
      return WEIR_BODY_OVERRUN;
    }
  if (ended && self->position < self->length)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the server sent only part of the file"));
      return WEIR_BODY_BROKEN;
    }
  if (!ended)
    return WEIR_BODY_COMING;
  return size == 0 || self->length >= 0 ? WEIR_BODY_WHOLE : WEIR_BODY_UNCONFIRMED;
}

gsize
weir_fetch_read (WeirFetch *self, gint64 stop, GError **error)
{
  gsize before = self->n_filled;
  gssize size = 0;

  while (size != WEIR_READ_WOULD_BLOCK && wants_more (self) && self->position < stop)
    {
      gsize wanted = MIN ((gint64) (self->capacity - self->n_filled), stop - self->position);

      if (self->position != self->length)
        wanted = weir_rate_limiter_allow (self->tools->limiter, &self->waiter, wanted);
      if (wanted == 0)
        break;
      if (self->filling == NULL)
        self->filling = g_malloc (self->capacity);

      size = self->body->read (self->body, self->filling + self->n_filled, wanted, error);
      weir_rate_limiter_spend (self->tools->limiter, MAX (size, 0));
      self->n_filled += MAX (size, 0);
      self->position += MAX (size, 0);
      self->state = judge_read (self, size, error);
      if (self->state != WEIR_BODY_COMING)
        weir_fetch_hang_up (self);
    }
  return self->n_filled - before;
}

gsize
weir_fetch_read_to_memory (WeirFetch *self, GString *text, gsize limit, GError **error)
{
  gsize before = text->len;

  while (text->len <= limit && weir_fetch_read (self, G_MAXINT64, error) > 0)
    {
      g_string_append_len (text, (const char *) self->filling, (gssize) self->n_filled);
      self->n_filled = 0;
    }
  return text->len - before;
}

static void
on_body_readable (gpointer user_data)
{
  WeirFetch *self = user_data;

  self->listening = FALSE;
  self->waiter.func (self->waiter.user_data);
}

gboolean
weir_fetch_wait (WeirFetch *self)
{
  if (wants_more (self))
    {
      self->listening = TRUE;
      self->body->wait (self->body, on_body_readable, self);
    }
  return self->listening;
}

WeirBodyState
weir_fetch_get_state (const WeirFetch *self)
{
  return self->state;
}

gint64
weir_fetch_get_position (const WeirFetch *self)
{
  return self->position;
}

const guint8 *
weir_fetch_peek (const WeirFetch *self, gsize *size)
{
  *size = self->n_filled;
  return self->filling;
}

const guint8 *
weir_fetch_take (WeirFetch *self, gsize *size)
{
  guint8 *filled = self->filling;

  *size = self->n_filled;
  self->filling = self->taken;
  self->taken = filled;
  self->n_filled = 0;
  return filled;
}
