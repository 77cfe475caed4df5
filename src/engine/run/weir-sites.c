#include "weir-sites.h"

#include "weir-url.h"

struct _WeirSites
{
  GMutex lock;
  char *first; /* (owned) (nullable) */
  /* (owned) (nullable) How the first site's URLs begin. Comparing this prefix spares parsing
   * each URL. */
  char *first_prefix;
  char *second; /* (owned) (nullable) */
};

WeirSites *
weir_sites_new (void)
{
  WeirSites *self = g_new0 (WeirSites, 1);

  g_mutex_init (&self->lock);
  return self;
}

void
weir_sites_forget (WeirSites *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_clear_pointer (&self->first, g_free);
  g_clear_pointer (&self->first_prefix, g_free);
  g_clear_pointer (&self->second, g_free);
}

void
weir_sites_free (WeirSites *self)
{
  weir_sites_forget (self);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
weir_sites_add (WeirSites *self, const char *url, gboolean is_piped)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (WeirUrl) parsed = NULL;
  g_autofree char *site = NULL;

  if (self->second != NULL ||
      (self->first != NULL && (is_piped || g_str_has_prefix (url, self->first_prefix))))
    return;

  parsed = weir_url_parse (url, NULL);
  if (parsed == NULL)
    return;

  site = weir_url_dup_authority (parsed);
  if (self->first == NULL)
    {
      self->first_prefix = g_strdup_printf ("%s://%s/", parsed->scheme, site);
      self->first = g_steal_pointer (&site);
    }
  else if (!g_str_equal (site, self->first))
    self->second = g_steal_pointer (&site);
}

char *
weir_sites_dup (WeirSites *self, char **second)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *second = g_strdup (self->second);
  return g_strdup (self->first);
}
