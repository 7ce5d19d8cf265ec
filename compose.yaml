services:
  embalign:
    build: .
    init: true # reaps workers that were killed
    restart: unless-stopped
    ports:
      - "127.0.0.1:8501:8501" # for a proxy on this machine: see deploy/nginx.conf
    volumes:
      - data:/data
      # For sign-in:
      # - ./.streamlit/secrets.toml:/home/embalign/.streamlit/secrets.toml:ro
    environment: # taken from your shell or from .env; docs/hosting.md lists all the settings
      - STREAMLIT_SERVER_BASE_URL_PATH
      - EMBALIGN_LOGIN_DOMAINS
      - EMBALIGN_RETENTION_DAYS
      - EMBALIGN_WORKERS
      - EMBALIGN_CACHE_MEMORY
      - EMBALIGN_VISITOR_DISK
      - EMBALIGN_INSTANCE_DISK
    ulimits:
      nofile: 65536

volumes:
  data:
