#include "config.h"

#include "weir-ca-certificates.h"

#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "weir-error.h"

/* A set of this few certificates is not worth a short list. */
#define FEW 8

struct _WeirCaCertificates
{
  GTlsDatabase *all; /* (owned) */
  /* (owned) (nullable) The short list is NULL if the whole set is used. */
  GTlsDatabase *short_list;
  GString *needed; /* (owned) This is the short list in PEM format. */
};

/* WeirNoCertificates is a database that trusts nobody. GIO's own kind of database cannot be
 * empty. */
#define WEIR_TYPE_NO_CERTIFICATES (weir_no_certificates_get_type ())
G_DECLARE_FINAL_TYPE (WeirNoCertificates, weir_no_certificates, WEIR, NO_CERTIFICATES, GTlsDatabase)

struct _WeirNoCertificates
{
  GTlsDatabase parent_instance;
};

G_DEFINE_FINAL_TYPE (WeirNoCertificates, weir_no_certificates, G_TYPE_TLS_DATABASE)

static GTlsCertificateFlags
refuse_chain (GTlsDatabase *self,
              GTlsCertificate *chain,
              const char *purpose,
              GSocketConnectable *identity,
              GTlsInteraction *interaction,
              GTlsDatabaseVerifyFlags flags,
              GCancellable *cancellable,
              GError **error)
{
  return G_TLS_CERTIFICATE_UNKNOWN_CA;
}

static void
weir_no_certificates_class_init (WeirNoCertificatesClass *klass)
{
  G_TLS_DATABASE_CLASS (klass)->verify_chain = refuse_chain;
}

static void
weir_no_certificates_init (WeirNoCertificates *self)
{
}

static void
close_memory (gpointer fd)
{
  close (*(int *) fd);
  g_free (fd);
}

/* GIO's own kind of database can only be made from a path. Returns NULL on failure. */
static GTlsDatabase *
new_database_in_memory (const GString *pem)
{
  int fd = memfd_create ("ca-certificates", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  GTlsDatabase *database = NULL;

  if (fd < 0)
    return NULL;
  if (write (fd, pem->str, pem->len) == (gssize) pem->len && access (path, R_OK) == 0)
    database = g_tls_file_database_new (path, NULL);

  if (database != NULL)
    g_object_set_data_full (G_OBJECT (database), "weir-memory", g_memdup2 (&fd, sizeof fd),
                            close_memory);
  else
    close (fd);
  return database;
}

/* Empties the default database, because a connection parses that database before libsoup can hand
 * it another. */
static gpointer
empty_default (gpointer backend)
{
  g_autoptr (GTlsDatabase) empty = g_object_new (WEIR_TYPE_NO_CERTIFICATES, NULL);

  g_tls_backend_set_default_database (backend, empty);
  return NULL;
}

static GTlsDatabase *
load_file (const char *path, guint *count, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autoptr (GError) cause = NULL;
  /* A database accepts any file, even a missing one, and then trusts nobody. */
  g_autolist (GTlsCertificate) certificates = g_tls_certificate_list_new_from_file (path, &cause);

  *count = g_list_length (certificates);
  if (certificates != NULL)
    return g_tls_file_database_new (absolute, error);

  if (cause != NULL && cause->domain == G_FILE_ERROR)
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("Cannot read the CA certificates: %s"),
                 cause->message);
  else
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                 _ ("“%s” holds no usable certificate. It must be in PEM format, as text with a "
                    "“BEGIN CERTIFICATE” line."),
                 path);
  return NULL;
}

WeirCaCertificates *
weir_ca_certificates_new (const char *ca_file, GError **error)
{
  static GOnce default_emptied = G_ONCE_INIT;
  GTlsBackend *backend = g_tls_backend_get_default ();
  WeirCaCertificates *certificates;
  GTlsDatabase *all = NULL;
  guint count = G_MAXUINT;

  /* g_tls_backend_get_default_database() might give the emptied database, so the back end is asked
   * directly for the system's. */
  if (g_tls_backend_supports_tls (backend))
    all = ca_file != NULL ? load_file (ca_file, &count, error)
                          : G_TLS_BACKEND_GET_INTERFACE (backend)->get_default_database (backend);
  if (all == NULL && count == G_MAXUINT)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("https is not available; install glib-networking"));
  if (all == NULL)
    return NULL;

  certificates = g_new0 (WeirCaCertificates, 1);
  certificates->all = all;
  certificates->needed = g_string_new ("\n");

  /* glib-networking does not tell its version, but is released in step with GLib. */
  if (g_str_equal (G_OBJECT_TYPE_NAME (backend), "GTlsBackendGnutls") &&
      glib_check_version (2, 80, 0) != NULL)
    {
      g_once (&default_emptied, empty_default, backend);
      if (count > FEW)
        certificates->short_list = g_object_new (WEIR_TYPE_NO_CERTIFICATES, NULL);
    }
  return certificates;
}

void
weir_ca_certificates_free (WeirCaCertificates *certificates)
{
  g_object_unref (certificates->all);
  g_clear_object (&certificates->short_list);
  g_string_free (certificates->needed, TRUE);
  g_free (certificates);
}

GTlsDatabase *
weir_ca_certificates_get_database (WeirCaCertificates *certificates)
{
  return certificates->short_list != NULL ? certificates->short_list : certificates->all;
}

static gboolean
add_issuers (WeirCaCertificates *certificates, GTlsCertificate *chain)
{
  gsize before = certificates->needed->len;

  for (; chain != NULL; chain = g_tls_certificate_get_issuer (chain))
    {
      g_autoptr (GTlsCertificate) issuer = g_tls_database_lookup_certificate_issuer (
          certificates->all, chain, NULL, G_TLS_DATABASE_LOOKUP_NONE, NULL, NULL);
      g_autofree char *pem = NULL;

      if (issuer != NULL)
        g_object_get (issuer, "certificate-pem", &pem, NULL);
      if (pem != NULL && strstr (certificates->needed->str, pem) == NULL)
        g_string_append (certificates->needed, pem);
    }
  return certificates->needed->len > before;
}

gboolean
weir_ca_certificates_learn (WeirCaCertificates *certificates,
                            GTlsDatabase *used,
                            GTlsCertificate *chain,
                            GTlsCertificateFlags flaws)
{
  if (used != weir_ca_certificates_get_database (certificates))
    return TRUE;
  if (certificates->short_list == NULL)
    return FALSE;

  if (add_issuers (certificates, chain))
    {
      g_object_unref (certificates->short_list);
      certificates->short_list = new_database_in_memory (certificates->needed);
      return TRUE;
    }

  /* The whole set can trust a chain without having its issuer, as when it holds the server's own
   * certificate. */
  if ((flaws & G_TLS_CERTIFICATE_UNKNOWN_CA) &&
      g_tls_database_verify_chain (certificates->all, chain,
                                   G_TLS_DATABASE_PURPOSE_AUTHENTICATE_SERVER, NULL, NULL,
                                   G_TLS_DATABASE_VERIFY_NONE, NULL, NULL) == 0)
    g_clear_object (&certificates->short_list);
  return certificates->short_list == NULL;
}
