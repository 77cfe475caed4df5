#include "weir-aws-access.h"

#include <string.h>

#include "weir-aws-place.h"

#define USUAL_REGION "us-east-1"
/* The number of buckets is bounded, because a list can have a different bucket in every URL. */
#define MAX_BUCKETS 4096
/* A process may be waiting for the user to sign on in a browser. */
#define MAX_RENEWAL_SECONDS 120
/* After a renewal that gave no working keys, the next one waits this many seconds. */
#define RENEWAL_PAUSE 10

/* A Renewal reads the profile again and runs its process, on a thread. Its task owns it. */
typedef struct
{
  WeirAwsAccess *access;   /* (unowned) (nullable) This is NULL once the result is not wanted. */
  GCancellable *over;      /* (owned) Requests wait for this to be cancelled. */
  GCancellable *stop;      /* (owned) */
  GSource *timer;          /* (owned) */
  char *name;              /* (owned) (nullable) */
  WeirAwsProfile *profile; /* (owned) (nullable) This is the result. */
} Renewal;

struct _WeirAwsAccess
{
  WeirAwsProfile *profile; /* (owned) The profile also holds the keys that its process gave. */
  Renewal *renewal;        /* (unowned) (nullable) */
  gint64 due;              /* The process is to run at this time. All times are in Unix seconds. */
  gint64 pause_ends;       /* Keys that are refused before this time are not renewed. */

  GHashTable *typed;   /* (owned) The table maps an origin to WeirAwsKeys. */
  GHashTable *detours; /* (owned) The table maps an origin to an endpoint. */
  GHashTable *buckets; /* (owned) The table maps a name to a WeirAwsBucket. */
};

static gint64
now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

/* ---- Renewing ---- */

static void
end_renewal (WeirAwsAccess *self)
{
  Renewal *renewal = g_steal_pointer (&self->renewal);

  if (renewal == NULL)
    return;
  renewal->access = NULL;
  g_source_destroy (renewal->timer);
  g_cancellable_cancel (renewal->stop);
  g_cancellable_cancel (renewal->over);
}

static void
free_renewal (gpointer data)
{
  g_autofree Renewal *renewal = data;

  g_object_unref (renewal->over);
  g_object_unref (renewal->stop);
  g_source_unref (renewal->timer);
  g_free (renewal->name);
  g_clear_pointer (&renewal->profile, weir_aws_profile_free);
}

static void
renew_on_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Renewal *renewal = data;
  WeirAwsProfile *profile = weir_aws_profile_load (renewal->name);
  g_autoptr (GError) error = NULL;

  if (profile->process != NULL)
    profile->keys = weir_aws_keys_run_process (profile->process, renewal->stop, &error);
  if (error != NULL)
    profile->problem = g_strdup (error->message);
  renewal->profile = profile;
  g_task_return_boolean (task, TRUE);
}

static void
on_renewed (GObject *object, GAsyncResult *result, gpointer user_data)
{
  Renewal *renewal = user_data;
  WeirAwsAccess *self = renewal->access;

  if (self == NULL)
    return;

  self->due = self->pause_ends = now () + RENEWAL_PAUSE;
  /* After a failure, the old keys serve for as long as they last. */
  if (renewal->profile->keys == NULL)
    {
      g_free (self->profile->problem);
      self->profile->problem = g_steal_pointer (&renewal->profile->problem);
    }
  else
    {
      weir_aws_profile_free (self->profile);
      self->profile = g_steal_pointer (&renewal->profile);
      if (self->profile->keys->expiry > now ())
        self->due = weir_aws_keys_plan_renewal (self->profile->keys->expiry, now ());
    }
  end_renewal (self);
}

static gboolean
on_too_slow (gpointer stop)
{
  g_cancellable_cancel (stop);
  return G_SOURCE_REMOVE;
}

static void
start_renewal (WeirAwsAccess *self)
{
  Renewal *renewal = g_new (Renewal, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_renewed, renewal);

  *renewal = (Renewal){ .access = self,
                        .over = g_cancellable_new (),
                        .stop = g_cancellable_new (),
                        .timer = g_timeout_source_new_seconds (MAX_RENEWAL_SECONDS),
                        .name = g_strdup (self->profile->name) };
  self->renewal = renewal;
  g_source_set_callback (renewal->timer, on_too_slow, renewal->stop, NULL);
  g_source_attach (renewal->timer, g_task_get_context (task));
  g_task_set_task_data (task, renewal, free_renewal);
  g_task_run_in_thread (task, renew_on_thread);
}

GCancellable *
weir_aws_access_renew (WeirAwsAccess *self, gboolean were_refused)
{
  const WeirAwsKeys *keys = self->profile->keys;
  gboolean is_due = self->profile->process != NULL && now () >= self->due;

  if (self->renewal == NULL && (is_due || (were_refused && now () >= self->pause_ends)))
    start_renewal (self);
  if (self->renewal == NULL || (!were_refused && keys != NULL && now () < keys->expiry))
    return NULL;
  return self->renewal->over;
}

void
weir_aws_access_note_accepted (WeirAwsAccess *self, const WeirAwsKeys *keys)
{
  if (keys == self->profile->keys)
    self->pause_ends = 0;
}

/* ---- Keys and buckets ---- */

void
weir_aws_access_set_profile (WeirAwsAccess *self, WeirAwsProfile *profile)
{
  end_renewal (self);
  g_clear_pointer (&self->profile, weir_aws_profile_free);
  self->profile = profile;
  self->due = 0;
  self->pause_ends = now () + RENEWAL_PAUSE;
}

/* People often leave the scheme out. Returns NULL for an empty @typed. */
static char *
dup_endpoint (const char *typed)
{
  g_autofree char *text = g_strstrip (g_strdup (typed != NULL ? typed : ""));

  if (text[0] == '\0')
    return NULL;
  return g_strdup_printf ("%s%.*s", weir_url_scheme_length (text) > 0 ? "" : "https://",
                          (int) strlen (text) - g_str_has_suffix (text, "/"), text);
}

void
weir_aws_access_give (WeirAwsAccess *self, const WeirSignIn *answer)
{
  g_autoptr (WeirAwsKeys) keys =
      weir_aws_keys_new (answer->user, answer->password, answer->session_token);
  g_autofree char *endpoint = dup_endpoint (answer->endpoint);
  g_autoptr (WeirUrl) asker = weir_url_parse (answer->origin, NULL);
  g_autoptr (WeirUrl) server = endpoint != NULL ? weir_url_parse (endpoint, NULL) : NULL;
  gboolean is_for_asker = endpoint == NULL || (server != NULL && asker != NULL &&
                                               weir_aws_place_may_get_keys (asker, endpoint));

  g_hash_table_remove (self->typed, answer->origin);
  g_hash_table_remove (self->detours, answer->origin);
  if (keys == NULL || (!is_for_asker && (server == NULL || weir_url_is_ftp (endpoint))))
    return;

  g_hash_table_insert (self->typed,
                       is_for_asker ? g_strdup (answer->origin) : weir_url_dup_origin (server),
                       g_steal_pointer (&keys));
  if (!is_for_asker)
    g_hash_table_insert (self->detours, g_strdup (answer->origin), g_steal_pointer (&endpoint));
}

const char *
weir_aws_access_get_detour (WeirAwsAccess *self, const char *origin)
{
  return g_hash_table_lookup (self->detours, origin);
}

WeirAwsOffer
weir_aws_access_get_offer (WeirAwsAccess *self, const WeirUrl *url, const char *origin)
{
  const WeirAwsProfile *profile = self->profile;
  gboolean has_keys = profile->keys != NULL || profile->process != NULL;
  WeirAwsOffer offer = { .region = profile->region != NULL ? profile->region : USUAL_REGION };

  if (!weir_aws_place_is_presigned (url))
    offer.keys = g_hash_table_lookup (self->typed, origin);
  if (offer.keys != NULL)
    offer.is_possible = offer.is_typed = TRUE;
  else if (!weir_aws_place_may_get_keys (url, profile->endpoint))
    offer.is_withheld = has_keys;
  else
    {
      offer.is_possible = has_keys;
      offer.is_named = profile->name != NULL;
      offer.keys = profile->keys;
      offer.problem = profile->problem;
    }
  return offer;
}

WeirAwsBucket *
weir_aws_access_get_bucket (WeirAwsAccess *self, const WeirUrl *url)
{
  g_autofree char *name = weir_aws_place_dup_bucket (url);
  WeirAwsBucket *bucket = g_hash_table_lookup (self->buckets, name);

  if (bucket != NULL)
    return bucket;
  if (g_hash_table_size (self->buckets) >= MAX_BUCKETS)
    g_hash_table_remove_all (self->buckets);
  bucket = g_new0 (WeirAwsBucket, 1);
  g_hash_table_insert (self->buckets, g_steal_pointer (&name), bucket);
  return bucket;
}

/* ---- Life cycle ---- */

static void
free_bucket (gpointer data)
{
  g_autofree WeirAwsBucket *bucket = data;

  g_free (bucket->region);
}

WeirAwsAccess *
weir_aws_access_new (void)
{
  WeirAwsAccess *self = g_new0 (WeirAwsAccess, 1);

  self->profile = g_new0 (WeirAwsProfile, 1);
  self->typed =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) weir_aws_keys_unref);
  self->detours = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->buckets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_bucket);
  return self;
}

void
weir_aws_access_rest (WeirAwsAccess *self)
{
  end_renewal (self);
  g_hash_table_remove_all (self->buckets);
}

void
weir_aws_access_free (WeirAwsAccess *self)
{
  end_renewal (self);
  weir_aws_profile_free (self->profile);
  g_hash_table_unref (self->typed);
  g_hash_table_unref (self->detours);
  g_hash_table_unref (self->buckets);
  g_free (self);
}
