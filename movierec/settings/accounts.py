"""Settings for accounts: sign-up, sign-in, e-mail and rate limits."""

from django.core.exceptions import ImproperlyConfigured

from movierec.settings.environment import env

# The social account tables always exist, so that turning OIDC on or off changes no schema.
ACCOUNTS_APPS = ["allauth", "allauth.account", "allauth.socialaccount"]
ACCOUNTS_MIDDLEWARE = [
    "allauth.account.middleware.AccountMiddleware",
    "movierec.users.middleware.PrivateSiteMiddleware",
    "movierec.users.middleware.WriteLimitMiddleware",
    "movierec.users.middleware.ClosedAccountMiddleware",
]

AUTH_USER_MODEL = "users.User"
AUTHENTICATION_BACKENDS = ["movierec.users.adapters.MemberBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
] + [{"NAME": "movierec.users.passwords.AfterPasswordChange"}]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 30 * 24 * 3600

PRIVATE = env.bool("MOVIEREC_PRIVATE", False)
# When it is not set, users.queries.signup_mode chooses.
SIGNUP = env.str("MOVIEREC_SIGNUP", "").lower()
if SIGNUP not in {"", "open", "invite", "closed"}:
    raise ImproperlyConfigured(f"MOVIEREC_SIGNUP is {SIGNUP!r}: use open, invite or closed.")

ACCOUNT_ADAPTER = "movierec.users.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "movierec.users.forms.SignupForm",
    "reset_password": "movierec.users.forms.ResetPasswordForm",
}
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_SIGNUP_REDIRECT_URL = "picker"
ACCOUNT_USERNAME_VALIDATORS = "movierec.users.models.USERNAME_VALIDATORS"

# Rate limits

WRITES_A_MINUTE = env.int("MOVIEREC_WRITES_A_MINUTE", 1200)
RATELIMIT_FAIL_OPEN = True
# A whole film society may sign up or in from one address on the same evening.
ACCOUNT_RATE_LIMITS = {"signup": "30/m/ip,200/h/ip", "login": "60/m/ip"}

# E-mail

SENDS_EMAIL = bool(env.str("MOVIEREC_EMAIL_URL", ""))
globals().update(env.email_url_config(env.str("MOVIEREC_EMAIL_URL", "dummymail://")))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("MOVIEREC_EMAIL_FROM", "movierec@localhost")

ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "optional" if SENDS_EMAIL else "none"

# OpenID Connect

OIDC_URL = env.str("MOVIEREC_OIDC_URL", "")
OIDC_NAME = env.str("MOVIEREC_OIDC_NAME", "OpenID Connect")
OIDC_ADMITS_ALL = env.bool("MOVIEREC_OIDC_ADMITS_ALL", False)

SOCIALACCOUNT_ADAPTER = "movierec.users.adapters.ProviderAdapter"
# Usernames are public, so newcomers choose theirs instead of getting one made from their name.
SOCIALACCOUNT_AUTO_SIGNUP = False
SOCIALACCOUNT_FORMS = {"signup": "movierec.users.forms.ProviderSignupForm"}
if OIDC_URL:
    # Only now, as the provider brings an HTTP client and cryptography into every start-up.
    ACCOUNTS_APPS.append("allauth.socialaccount.providers.openid_connect")
    SOCIALACCOUNT_PROVIDERS = {
        "openid_connect": {
            "OAUTH_PKCE_ENABLED": True,
            "APPS": [
                {
                    "provider_id": "sso",
                    "name": OIDC_NAME,
                    "client_id": env.str("MOVIEREC_OIDC_CLIENT_ID"),
                    "secret": env.str("MOVIEREC_OIDC_CLIENT_SECRET"),
                    "settings": {"server_url": OIDC_URL.rstrip("/")},
                }
            ],
        }
    }
