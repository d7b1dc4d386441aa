const holder = document.getElementById("swagger-ui");

// Swagger UI leaves its title outside any landmark, and goes from that h1 straight to an h3.
function structure({ React: { createElement: element } }) {
  return {
    wrapComponents: {
      InfoContainer: (Original) => (props) =>
        element("section", { "aria-label": "About" }, element(Original, props)),
      operations: (Original) => (props) =>
        element("div", null, element("h2", null, "Endpoints"), element(Original, props)),
    },
  };
}

SwaggerUIBundle({
  domNode: holder,
  url: holder.dataset.schema,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  plugins: [structure],
  // Lets a signed-in member try a write without making a token.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = holder.dataset.csrf;
    return request;
  },
});
