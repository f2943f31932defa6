FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/hotvent \
 && /opt/hotvent/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home hotvent \
 && install --directory --owner hotvent /var/lib/hotvent
COPY --from=build /opt/hotvent /opt/hotvent
ENV PATH=/opt/hotvent/bin:$PATH HOTVENT_STATE_DIR=/var/lib/hotvent
USER 10001
WORKDIR /var/lib/hotvent
ENTRYPOINT ["hotvent"]
CMD ["--help"]
