// Starts Swagger UI. The key given to Authorize stays in the page's memory.
/** @type {any} */ (window).SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#explorer",
  deepLinking: true,
  defaultModelsExpandDepth: -1, // each tool shows its own schemas
  tryItOutEnabled: true,
  validatorUrl: null, // a service on another site
});
