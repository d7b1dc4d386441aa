FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/movierec \
    && /opt/movierec/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[s3]"

FROM python:3.11-slim
RUN useradd --uid 10001 movierec && install -d -o movierec -g movierec -m 700 /data
COPY --from=build /opt/movierec /opt/movierec
# A user that --user names has no home of its own, and libraries keep their caches there.
ENV PATH=/opt/movierec/bin:$PATH HOME=/data MOVIEREC_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["movierec", "health", "--port", "8000"]
CMD ["movierec", "serve", "--host", "0.0.0.0", "--port", "8000"]
