"""Mail through a real SMTP server on loopback, with TLS and sign-in."""

import re
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.urls import reverse

from movierec.users.models import User
from tests.factories import PASSWORD
from tests.processes.servers import free_port
from tests.users.test_signin import set_password_at

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")

ADDRESS = "c@example.org"
NOT_SENT = "could not be sent"


class Mailbox:
    def __init__(self):
        self.messages = []
        self.answer = "250 OK"
        self.password = b"p@ss/word"

    def authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"films", self.password), handled=False)

    async def handle_DATA(self, server, session, envelope):
        assert server.transport.get_extra_info("ssl_object") and session.authenticated
        if self.answer == "250 OK":
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.answer

    def link(self):
        return re.search(r"http://\S+", self.messages.pop().get_content())[0]


@pytest.fixture
def mailbox(request, db, configure, monkeypatch, tmp_path):
    scheme = getattr(request, "param", "smtp+tls")
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    box = Mailbox()
    server = Controller(
        box,
        "127.0.0.1",
        free_port(),
        **(
            {"tls_context": tls, "require_starttls": True, "auth_required": True}
            if scheme == "smtp+tls"
            else {"ssl_context": tls, "auth_require_tls": False}
        ),
        authenticator=box.authenticate,
    )
    server.start()
    configure(
        MOVIEREC_EMAIL_URL=f"{scheme}://films:p%40ss%2Fword@127.0.0.1:{server.port}",
        MOVIEREC_EMAIL_FROM="films@example.org",
    )
    yield box
    server.stop()


def sign_up(browser):
    form = {"username": "carol", "email": ADDRESS, "password1": PASSWORD, "password2": PASSWORD}
    return browser.post(reverse("account_signup"), form, follow=True)


def ask_for_reset(browser, email=ADDRESS):
    return browser.post(reverse("account_reset_password"), {"email": email}, follow=True)


@pytest.mark.parametrize("mailbox", ["smtp+tls", "smtp+ssl"], indirect=True)
def test_members_confirm_their_address_and_reset_by_it(mailbox, pages_as):
    browser = pages_as(None)
    assert "Confirmation email sent" in sign_up(browser).text
    link = mailbox.link()
    assert browser.get(link).status_code == 200
    browser.post(link)

    known, unknown = (ask_for_reset(pages_as(None), to) for to in [ADDRESS, "no@example.org"])
    assert known.redirect_chain == unknown.redirect_chain
    assert [(mail["From"], mail["To"]) for mail in mailbox.messages] == [
        ("films@example.org", ADDRESS)
    ]
    assert set_password_at(pages_as(None), mailbox.link())


def test_the_owner_of_a_mistyped_address_cannot_take_the_account(mailbox, pages_as, bob):
    sign_up(pages_as(None))
    link = mailbox.link()
    for stranger in [pages_as(None), pages_as(bob)]:
        stranger.post(link)
        ask_for_reset(stranger)
    assert not mailbox.messages
    assert not User.objects.get(username="carol").emailaddress_set.get().verified


@pytest.mark.parametrize("fault", ["message", "password", "certificate", "port"])
def test_mail_that_was_refused_is_not_called_sent(
    mailbox, pages_as, monkeypatch, settings, caplog, fault
):
    if fault == "message":
        mailbox.answer = "554 Rejected"
    elif fault == "password":
        mailbox.password = b"changed"
    elif fault == "certificate":
        monkeypatch.delenv("SSL_CERT_FILE")
    else:
        settings.EMAIL_PORT = free_port()

    page = sign_up(pages_as(None)).text
    assert NOT_SENT in page
    assert "Confirmation email sent" not in page

    User.objects.get().emailaddress_set.update(verified=True)
    page = ask_for_reset(pages_as(None)).text
    assert NOT_SENT in page
    assert "on its way" not in page
    assert "mail server" in caplog.text
    assert not mailbox.messages
