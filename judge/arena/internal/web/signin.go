package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

type signInView struct {
	Error string
	// Next is the page to go on to.
	Next string
}

// ownPage returns an address if it is a path on this site, or else "".
func ownPage(address string) string {
	if _, err := url.Parse(address); err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return ""
	}
	return address
}

// afterSignIn returns the page to go back to, once this request's user has signed in.
func (c *call) afterSignIn() string {
	switch {
	case c.r.URL.Path == "/signin":
		return ownPage(cmp.Or(c.r.PostForm.Get("next"), c.query("next")))
	case c.r.Method == http.MethodPost:
		// A form cannot be sent again, but its page can be shown again.
		if from, err := url.Parse(c.r.Referer()); err == nil && from.Host == c.r.Host && from.Path != "/deadline" {
			return ownPage(from.RequestURI())
		}
		return ""
	case c.r.URL.RequestURI() == "/":
		return ""
	}
	return ownPage(c.r.URL.RequestURI())
}

func (c *call) signInLink() string { return link("/signin", "next", c.afterSignIn()) }

// errSignedOut says what became of a page's request that needs a sign-in.
func errSignedOut(r route) error {
	switch {
	case r.access == entrants:
		return refusef(http.StatusUnauthorized, "your sign-in has ended, so the file was not submitted: sign in, and upload it again")
	case strings.HasPrefix(r.pattern, http.MethodPost):
		return refusef(http.StatusUnauthorized, "your sign-in has ended, so nothing was changed: sign in, and do it again")
	}
	return refusef(http.StatusUnauthorized, "sign in first")
}

func renderSignIn(c *call, status int, message string) error {
	return render(c, status, "signin", frame{Title: "Sign in"}, signInView{message, c.afterSignIn()})
}

func (s *Site) signInPage(c *call) error { return renderSignIn(c, http.StatusOK, "") }

func (s *Site) signIn(c *call) error {
	token := c.r.PostForm.Get("token")
	user, err := s.Store.User(token)
	if err != nil {
		return err
	}
	if !user.Known() {
		return cmp.Or(s.throttle(c, 1), errToken())
	}
	cookie, err := s.Store.SignIn(token, time.Now())
	if err != nil {
		return err
	}
	c.setCookie(cookie, int(store.SessionLife.Seconds()))
	if c.user = user; user.Organiser {
		return c.redirect(cmp.Or(c.afterSignIn(), "/organiser"))
	}
	return c.redirect(cmp.Or(c.afterSignIn(), "/submissions"))
}

func (s *Site) signOut(c *call) error {
	if err := s.Store.SignOut(c.cookie); err != nil {
		return err
	}
	c.setCookie("", -1)
	return c.redirect("/")
}

func (c *call) setCookie(value string, seconds int) {
	http.SetCookie(c, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, Secure: c.secure(), SameSite: http.SameSiteLaxMode,
	})
}
